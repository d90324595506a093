photofinish_add_module(results SOURCES lookup.cpp run.cpp USES support)
