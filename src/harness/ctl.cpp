// nvbench-ctl: the command line without any benchmark.
#define NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args) \
  if ((args).size() == 1) (args).emplace_back("--version")

#include <nvbench/main.cuh>

NVBENCH_MAIN
