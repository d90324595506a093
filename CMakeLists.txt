cmake_minimum_required(VERSION 3.25)
project(photofinish VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Tells whether a change makes GPU code faster or slower")

option(PHOTOFINISH_BUILD_PROGRAM "Build the photofinish program" ${PROJECT_IS_TOP_LEVEL})
option(PHOTOFINISH_BUILD_HARNESS "Build the harness when a CUDA toolkit is found" ON)
option(NVBench_ENABLE_CUPTI "Use CUPTI for counters, kernel timing and peak memory" ON)
option(NVBench_ENABLE_NVML "Use NVML for persistence mode and clock locking" ON)
option(NVBench_ENABLE_EXECUTABLES "Build nvbench-ctl" ON)
option(NVBench_ENABLE_INSTALL_RULES "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(NVBench_ENABLE_EXAMPLES "Build the example project" OFF)
option(NVBench_ENABLE_TESTING "Another name for PHOTOFINISH_BUILD_TESTS" OFF)
option(NVBench_ENABLE_HEADER_TESTING "Another name for PHOTOFINISH_BUILD_TESTS" OFF)
option(NVBench_ENABLE_DEVICE_TESTING "Another name for PHOTOFINISH_BUILD_TESTS" OFF)
option(PHOTOFINISH_BUILD_TESTS "Build the tests" OFF)
option(PHOTOFINISH_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

add_subdirectory(src)
if(NVBench_ENABLE_INSTALL_RULES)
  include(cmake/install.cmake)
endif()

if(NVBench_ENABLE_EXAMPLES)
  add_subdirectory(examples)
endif()

# Most tests run the program, so a subproject has none.
if(PHOTOFINISH_BUILD_PROGRAM AND (PHOTOFINISH_BUILD_TESTS OR NVBench_ENABLE_TESTING
    OR NVBench_ENABLE_HEADER_TESTING OR NVBench_ENABLE_DEVICE_TESTING))
  enable_testing()
  add_subdirectory(tests)
endif()
