photofinish_add_module(harness USES device nvml protocol SOURCES
  api/benchmark_base.cpp api/criteria.cpp api/cuda.cpp api/device_settings.cpp api/devices.cpp
  api/named_values.cpp api/state.cpp axes.cpp grid.cpp
  isolation/journal.cpp isolation/supervisor.cpp isolation/watch.cpp
  measure/counters.cpp measure/log_texts.cpp measure/loops.cpp measure/output_checks.cpp
  measure/sampler.cpp measure/stopping_rules.cpp measure/summaries.cpp measure/throttle.cpp
  measure/timers.cpp
  options/device_flags.cpp options/flags.cpp options/measuring_flags.cpp
  options/option_parser.cpp options/selection.cpp options/state_filter.cpp
  output/cells.cpp output/csv.cpp output/json.cpp output/markdown.cpp output/outputs.cpp
  output/sidecars.cpp
  run/main_stages.cpp run/race_side.cpp run/session.cpp run/standalone.cpp
  run/standalone_session.cpp)
target_include_directories(photofinish_harness PUBLIC ${PROJECT_SOURCE_DIR}/include)
# Linking these starts a supervisor, which only a program with our command line is to have.
photofinish_compile_alone(options/option_parser.cpp run/main_stages.cpp)

# What users link: one archive that needs only CUDA.
add_library(nvbench STATIC)
foreach(module support results protocol nvml device harness)
  target_sources(nvbench PRIVATE $<TARGET_OBJECTS:photofinish_${module}>)
endforeach()
set_target_properties(nvbench PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(nvbench SYSTEM PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(nvbench PUBLIC CUDA::cudart_static Threads::Threads)
target_compile_features(nvbench PUBLIC cxx_std_17)
add_library(nvbench::nvbench ALIAS nvbench)

foreach(target photofinish_harness nvbench)
  target_compile_definitions(${target} PUBLIC
    $<$<NOT:$<BOOL:${PHOTOFINISH_HAS_CUPTI}>>:PHOTOFINISH_WITHOUT_CUPTI>
    $<$<NOT:$<BOOL:${NVBench_ENABLE_NVML}>>:PHOTOFINISH_WITHOUT_NVML>)
endforeach()

add_library(nvbench_main STATIC main.cpp)
set_target_properties(nvbench_main PROPERTIES EXPORT_NAME main)
target_link_libraries(nvbench_main PUBLIC nvbench)
add_library(nvbench::main ALIAS nvbench_main)

if(NVBench_ENABLE_EXECUTABLES)
  add_executable(nvbench_ctl ctl.cpp)
  set_target_properties(nvbench_ctl PROPERTIES OUTPUT_NAME nvbench-ctl EXPORT_NAME ctl)
  target_link_libraries(nvbench_ctl PRIVATE nvbench)
  add_executable(nvbench::ctl ALIAS nvbench_ctl)
endif()
