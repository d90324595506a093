photofinish_add_module(results SOURCES gpu_work.cpp lookup.cpp run.cpp USES support)
