find_package(GTest REQUIRED)
include(GoogleTest)

# One program per folder of src/. Optimising the tests themselves would only slow their build.
function(photofinish_add_tests module)
  list(TRANSFORM ARGN PREPEND ${module}/ OUTPUT_VARIABLE sources)
  add_executable(${module}_tests ${sources})
  target_include_directories(${module}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${module}_tests PRIVATE photofinish_${module} GTest::gmock GTest::gtest_main)
  target_compile_options(${module}_tests PRIVATE -O0)
  photofinish_compile_as_one(${module}_tests)
  # Parsing GoogleTest is half of a small program's build.
  if(module STREQUAL support)
    target_precompile_headers(support_tests PRIVATE
      <algorithm> <filesystem> <map> <optional> <random> <ranges> <set> <gmock/gmock.h>)
  else()
    target_precompile_headers(${module}_tests REUSE_FROM support_tests)
  endif()
  gtest_discover_tests(${module}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

photofinish_add_tests(support process_test.cpp text_test.cpp)
photofinish_add_tests(stats simulation_test.cpp stats_test.cpp)
photofinish_add_tests(protocol protocol_test.cpp)
photofinish_add_tests(compare explanation_test.cpp files_test.cpp recorded_rounds_test.cpp
  shard_test.cpp state_tally_test.cpp)
photofinish_add_tests(formats fuzz_target.cpp input_test.cpp nvbench_csv_test.cpp
  nvbench_json_test.cpp other_tools_test.cpp public_samples_test.cpp)
photofinish_add_tests(cli descriptions_test.cpp exit_code_test.cpp)
photofinish_add_tests(report report_test.cpp)
photofinish_add_tests(suites skim_test.cpp)
photofinish_add_tests(audit audit_test.cpp)
photofinish_add_tests(bisect search_test.cpp)
photofinish_add_tests(tune landscapes.cpp policy_header_test.cpp record_test.cpp search_test.cpp
  space_test.cpp user_template_test.cpp)
photofinish_add_tests(tuner selection_test.cpp)
photofinish_add_tests(workspace workspace_test.cpp)
# All of it, or the linker would give the simulations the unoptimised copies of shared templates.
target_compile_options(stats_tests PRIVATE -O2)
set_target_properties(stats_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

set(PHOTOFINISH_SAMPLES_DIR ${PROJECT_SOURCE_DIR}/../shared/samples CACHE PATH
  "Sample files kept outside the repository; the tests that read them skip without it")
target_compile_definitions(compare_tests PRIVATE
  OWN_ROUNDS="${CMAKE_CURRENT_SOURCE_DIR}/data/rounds"
  SAMPLE_ROUNDS="${PHOTOFINISH_SAMPLES_DIR}/rounds")
target_compile_definitions(formats_tests PRIVATE
  OWN_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/data/results"
  SAMPLE_RESULTS="${PHOTOFINISH_SAMPLES_DIR}")

# What the end-to-end tests in e2e/ and gpu/ run.
add_library(fake_nvml SHARED fixtures/fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-nvml)

add_executable(tuning_replay ${PROJECT_SOURCE_DIR}/benchmarks/tuning/replay.cpp)
target_link_libraries(tuning_replay PRIVATE photofinish_tune)

find_package(benchmark REQUIRED)
add_executable(google_fixture fixtures/google_fixture.cpp)
target_link_libraries(google_fixture PRIVATE benchmark::benchmark)

set(local_gpus ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
list(FILTER local_gpus INCLUDE REGEX "^[0-9]+-real$")

if(PHOTOFINISH_HAS_HARNESS)
  photofinish_add_tests(harness api_test.cpp measure_test.cpp)
  # The GPU bundle's architecture, and those of this machine's GPUs.
  set(fixture_architectures ${local_gpus})
  list(REMOVE_ITEM fixture_architectures 90-real)
  list(APPEND fixture_architectures 90)
  foreach(source api_fixture.cpp main_fixture.cpp nvml_fixture.cpp race_fixture.cpp stock_fixture.cpp
      crash_fixture.cu diagnostics_fixture.cu gpu_fixture.cu)
    cmake_path(GET source STEM name)
    add_executable(${name} fixtures/${source})
    target_link_libraries(${name} PRIVATE nvbench::main)
    set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "${fixture_architectures}")
  endforeach()
  target_link_options(nvml_fixture PRIVATE
    LINKER:--wrap=cudaGetDeviceCount,--wrap=cudaDeviceGetPCIBusId,--wrap=cudaDeviceGetAttribute)

  add_library(fake_profiler MODULE fixtures/fake_profiler.cpp)
  target_link_libraries(fake_profiler PRIVATE CUDA::toolkit)
  set_target_properties(fake_profiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(TARGET photofinish::transfer)
  add_subdirectory(transfer)
endif()

if(TARGET photofinish::string_search)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/string_search search_benchmarks)
  photofinish_add_tests(search_inputs inputs_test.cpp)
  add_subdirectory(string_search)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/primitives primitive_benchmarks)
  add_subdirectory(primitives)
  # Slow to compile, and of use only on a GPU. The GPU bundle asks for them by name.
  if(NOT local_gpus)
    set_target_properties(primitives_gpu_tests search_states string_search_bench
      PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()
