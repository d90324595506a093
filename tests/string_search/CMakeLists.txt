# What loops over data is optimised; the tests themselves would only build more slowly.
add_library(string_search_test_loops OBJECT answers.cpp inputs.cpp random_inputs.cpp searches.cpp)
target_include_directories(string_search_test_loops PUBLIC
  ${PROJECT_SOURCE_DIR}/benchmarks ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(string_search_test_loops PUBLIC
  photofinish_settings photofinish::string_search GTest::gtest_main)
target_compile_options(string_search_test_loops PRIVATE -O2)
photofinish_compile_as_one(string_search_test_loops)

add_executable(string_search_gpu_tests contract_test.cpp large_tables_test.cpp large_test.cpp
  paths_test.cpp rows_test.cpp streams_test.cpp targets_test.cpp)
target_link_libraries(string_search_gpu_tests PRIVATE string_search_test_loops)
target_compile_options(string_search_gpu_tests PRIVATE -O0)
photofinish_compile_as_one(string_search_gpu_tests)

# The other suites need a GPU, and tests/gpu/test_string_search.py runs them.
gtest_discover_tests(string_search_gpu_tests DISCOVERY_MODE PRE_TEST
  TEST_FILTER "StringsView.*:LargeTables.*")

add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/string_search/example example)
target_link_libraries(search-lines PRIVATE photofinish_settings)
