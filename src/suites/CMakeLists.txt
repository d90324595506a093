photofinish_add_module(suites USES protocol stats SOURCES
  command_suite.cpp discovery.cpp heat.cpp launcher.cpp linked_process.cpp linked_suite.cpp)
