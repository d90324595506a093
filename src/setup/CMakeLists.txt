photofinish_add_module(setup USES audit race SOURCES
  benchmark_programs.cpp
  benchmark_switches.cpp
  check_gpu.cpp
  check_project.cpp
  check_tools.cpp
  draft.cpp
  findings.cpp
  init.cpp
  layouts.cpp
  trial_build.cpp
  user_build.cpp)
