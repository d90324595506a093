set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tuning)  # for the tune_*.cu

# CUB's kernels are slow to compile, so these are built only for the GPU bundle.
add_library(photofinish_primitive_cases STATIC EXCLUDE_FROM_ALL
  batch_case.cu difference_case.cu measure.cu sort_case.cu)
target_link_libraries(photofinish_primitive_cases PUBLIC photofinish::primitives nvbench::nvbench)
target_compile_options(photofinish_primitive_cases PRIVATE --extended-lambda)

add_executable(primitives_bench EXCLUDE_FROM_ALL ours.cu peer.cu primitives_bench.cpp sort_bench.cpp)
target_link_libraries(primitives_bench PRIVATE photofinish_primitive_cases nvbench::main)
set_target_properties(photofinish_primitive_cases primitives_bench PROPERTIES CUDA_ARCHITECTURES 90)

foreach(key int8_t int16_t int32_t int64_t __int128 float double)
  add_library(sorts_of_${key} OBJECT EXCLUDE_FROM_ALL sort_ours.cu sort_peer.cu)
  target_compile_definitions(sorts_of_${key} PRIVATE SORT_KEY=${key})
  target_link_libraries(sorts_of_${key} PRIVATE photofinish_primitive_cases)
  set_target_properties(sorts_of_${key} PROPERTIES CUDA_ARCHITECTURES 90)
  target_link_libraries(primitives_bench PRIVATE sorts_of_${key})
endforeach()
