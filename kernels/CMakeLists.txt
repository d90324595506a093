# The primitives are templates, all in include/photofinish.
add_library(photofinish_primitives INTERFACE)
add_library(photofinish::primitives ALIAS photofinish_primitives)
set_target_properties(photofinish_primitives PROPERTIES EXPORT_NAME primitives)
target_include_directories(photofinish_primitives INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(photofinish_primitives INTERFACE cuda_std_17)

add_subdirectory(string_search)
