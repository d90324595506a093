# Every library here is used as headers only, or linked statically, so what we build needs none of them to run.
find_package(Threads REQUIRED)

# Sets PHOTOFINISH_<package>_HEADERS. A subproject fetches a library that it cannot find, and takes
# only its headers, so that no target of ours meets one of the user's.
function(photofinish_find_headers package version target repository tag)
  if(PROJECT_IS_TOP_LEVEL)
    find_package(${package} ${version} REQUIRED)
  elseif(NOT TARGET ${target})
    find_package(${package} ${version} QUIET)
  endif()
  if(TARGET ${target})
    set(headers $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    include(FetchContent)
    string(TOLOWER photofinish_${package} content)
    FetchContent_Declare(${content} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
      SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(${content})
    set(headers ${${content}_SOURCE_DIR}/include)
  endif()
  set(PHOTOFINISH_${package}_HEADERS ${headers} PARENT_SCOPE)
endfunction()

photofinish_find_headers(fmt 9 fmt::fmt-header-only https://github.com/fmtlib/fmt.git 9.1.0)
photofinish_find_headers(nlohmann_json 3.11 nlohmann_json::nlohmann_json
  https://github.com/nlohmann/json.git v3.11.2)

if(PHOTOFINISH_BUILD_PROGRAM)
  find_package(CLI11 2.1 REQUIRED)
  find_path(PHOTOFINISH_BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
  find_path(PHOTOFINISH_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
  find_path(PHOTOFINISH_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
  find_path(PHOTOFINISH_SQLITE_INCLUDE_DIR sqlite3.h REQUIRED)
  find_library(PHOTOFINISH_SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)
endif()

set(PHOTOFINISH_HAS_HARNESS OFF)
if(PHOTOFINISH_BUILD_HARNESS)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    # NVIDIA's packages leave nvcc off the PATH.
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    enable_language(CUDA)
    find_package(CUDAToolkit 12 REQUIRED)
    set(PHOTOFINISH_HAS_HARNESS ON)
  else()
    message(STATUS "No CUDA toolkit found: building without the benchmark harness")
  endif()
endif()

# Only its headers are used here; the library is loaded at run time, from this folder if need be.
set(PHOTOFINISH_HAS_CUPTI OFF)
if(PHOTOFINISH_HAS_HARNESS AND NVBench_ENABLE_CUPTI)
  set(cupti_extras ${CUDAToolkit_BIN_DIR}/../extras/CUPTI)
  find_path(PHOTOFINISH_CUPTI_INCLUDE_DIR cupti_range_profiler.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} ${cupti_extras}/include)
  find_library(PHOTOFINISH_CUPTI_LIBRARY cupti HINTS ${CUDAToolkit_LIBRARY_DIR} ${cupti_extras}/lib64)
  if(PHOTOFINISH_CUPTI_INCLUDE_DIR AND PHOTOFINISH_CUPTI_LIBRARY)
    set(PHOTOFINISH_HAS_CUPTI ON)
  else()
    message(STATUS "No CUPTI of CUDA 12.6 or later found: building the harness without it")
  endif()
endif()
