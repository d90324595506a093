# They all need a GPU, and tests/gpu/test_primitives.py runs them.
set(CMAKE_CUDA_FLAGS_RELEASE -O0)  # of the host code, which would only build more slowly
add_executable(primitives_gpu_tests
  sort_subjects.cu  # the slowest to compile starts first
  batched_test.cu difference_contract_test.cu difference_policies_test.cu huge_test.cu
  sort_contract_test.cu sort_reference.cpp sort_test.cpp)
target_include_directories(primitives_gpu_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(primitives_gpu_tests PRIVATE photofinish::primitives GTest::gtest_main)
set_target_properties(primitives_gpu_tests PROPERTIES CUDA_ARCHITECTURES "75-virtual;90-real")
