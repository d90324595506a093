# Compiler settings of our own code; never passed on to users.
add_library(photofinish_settings INTERFACE)
target_include_directories(photofinish_settings INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(photofinish_settings SYSTEM INTERFACE
  ${PHOTOFINISH_fmt_HEADERS} ${PHOTOFINISH_nlohmann_json_HEADERS})
target_link_libraries(photofinish_settings INTERFACE Threads::Threads)
target_compile_options(photofinish_settings INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${PHOTOFINISH_WARNINGS_AS_ERRORS}>>:-Werror>)
# Renaming the namespaces keeps our copies from clashing with a benchmark's own fmt or JSON.
target_compile_definitions(photofinish_settings INTERFACE
  fmt=photofinish_fmt nlohmann=photofinish_nlohmann)

# Most of a source's build time goes into the headers and templates that it shares with its
# neighbours. As one file, a target's C++ sources must not define the same private name twice.
function(photofinish_compile_as_one target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${PHOTOFINISH_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(cuda_sources ${target} SOURCES)
  list(FILTER cuda_sources INCLUDE REGEX [[\.cu$]])
  photofinish_compile_alone(${cuda_sources})
endfunction()

function(photofinish_compile_alone)
  set_property(SOURCE ${ARGN} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# One folder of src/ as the library photofinish_<name>.
function(photofinish_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(photofinish_${name} STATIC ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND photofinish_)
  target_link_libraries(photofinish_${name} PUBLIC photofinish_settings ${arg_USES})
  photofinish_compile_as_one(photofinish_${name})
endfunction()

# Precompiles the standard headers once for modules that are built with the same flags.
function(photofinish_share_headers first)
  target_precompile_headers(photofinish_${first} PRIVATE <algorithm> <array> <filesystem>
    <functional> <map> <memory> <optional> <random> <ranges> <set> <string> <thread> <vector>)
  foreach(module ${ARGN})
    target_precompile_headers(photofinish_${module} REUSE_FROM photofinish_${first})
  endforeach()
endfunction()

# For modules that mostly wait for git, builds and people. Unoptimised, and with the standard headers
# precompiled once for all, they take half the time to build.
function(photofinish_build_quickly)
  foreach(module ${ARGV})
    target_compile_options(photofinish_${module} PRIVATE -O0)
  endforeach()
  photofinish_share_headers(${ARGV})
endfunction()

# For the few small kernels that must load at once on any GPU, without a JIT compile.
function(photofinish_build_for_all_gpus target)
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-arch=all-major>)
endfunction()
