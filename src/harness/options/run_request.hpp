#pragma once

#include "harness/output/outputs.hpp"

#include <nvbench/option_parser.cuh>

#include <string>
#include <vector>

/// What a command line asks for.
struct nvbench::detail::run_request {
  std::vector<std::string> args;
  benchmark_vector benchmarks;
  photofinish::harness::outputs printer;
  /// In a race, the `-b` values that name nothing here. Another suite or side may have them.
  std::vector<std::string> unmatched;
};
