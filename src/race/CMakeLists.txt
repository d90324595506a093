photofinish_add_module(race SOURCES gpu_guard.cpp gpu_load.cpp host.cpp race.cpp USES suites compare nvml)
