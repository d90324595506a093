photofinish_add_module(results SOURCES run.cpp USES support)
