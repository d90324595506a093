photofinish_add_module(suites USES protocol formats stats SOURCES
  command_suite.cpp discovery.cpp first_contact.cpp heat.cpp launcher.cpp library_trace.cpp
  linked_process.cpp linked_suite.cpp skim.cpp
  stock/google_benchmark.cpp stock/nvbench.cpp stock/nvbench_listing.cpp stock/process.cpp
  stock/selection.cpp stock/suite.cpp stock/transfer.cpp)
