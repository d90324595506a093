photofinish_add_module(race USES suites compare nvml SOURCES
  findings.cpp gpu_guard.cpp gpu_load.cpp host.cpp keeping.cpp listing.cpp race.cpp rounds.cpp)
