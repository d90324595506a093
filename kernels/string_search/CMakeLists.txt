# A newer GPU compiles the PTX of sm_80 when it first loads a kernel.
set(PHOTOFINISH_CUDA_ARCHITECTURES "75-real;80;90-real" CACHE STRING
  "CUDA_ARCHITECTURES of the string search, and of Python's kernels")

add_library(photofinish_string_search STATIC
  fetch.cpp filter_table.cpp into.cpp keys.cpp large_tables.cpp one_call.cpp target_set.cpp
  upload.cpp characters.cu columns.cu prepare.cu search.cu)
photofinish_compile_as_one(photofinish_string_search)
add_library(photofinish::string_search ALIAS photofinish_string_search)
set_target_properties(photofinish_string_search PROPERTIES
  EXPORT_NAME string_search
  LINKER_LANGUAGE CXX
  CUDA_ARCHITECTURES "${PHOTOFINISH_CUDA_ARCHITECTURES}")
target_include_directories(photofinish_string_search
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(photofinish_string_search PUBLIC CUDA::cudart_static)
target_compile_features(photofinish_string_search PUBLIC cxx_std_17)
target_compile_options(photofinish_string_search PRIVATE
  $<TARGET_PROPERTY:photofinish_settings,INTERFACE_COMPILE_OPTIONS>
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
