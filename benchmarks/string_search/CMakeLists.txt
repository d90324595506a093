set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tuning)  # for tune_search.cu

# The inputs need no GPU, so they are a library of their own, which the tests link too.
add_library(photofinish_search_inputs STATIC
  grid_data.cpp occurrences.cpp passages.cpp vocabulary.cpp)
target_include_directories(photofinish_search_inputs PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(photofinish_search_inputs PUBLIC photofinish_settings CUDA::toolkit)

add_library(search_states STATIC
  baseline_a.cu baseline_b.cu candidate_tables.cpp candidates.cu cell.cpp fixture_kernels.cu
  methods.cpp scans.cpp search_bench.cpp)
target_link_libraries(search_states PUBLIC
  photofinish_search_inputs photofinish::string_search nvbench::main)
set_target_properties(search_states PROPERTIES CUDA_ARCHITECTURES 90)
# Whatever the build type: set-up costs time on the GPU's machine, and host code is timed.
target_compile_options(photofinish_search_inputs PRIVATE -O2)
set_source_files_properties(methods.cpp PROPERTIES COMPILE_OPTIONS -O2)
photofinish_compile_as_one(photofinish_search_inputs)
photofinish_compile_as_one(search_states)

add_executable(string_search_bench $<TARGET_OBJECTS:search_states>)
target_link_libraries(string_search_bench PRIVATE search_states)
