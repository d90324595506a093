#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <string>
#include <vector>

namespace photofinish::harness {
/// NVBench's JSON format 1.0.0.
std::string json_results(const std::vector<std::string>& args,
                         const nvbench::benchmark_vector& benchmarks);
}  // namespace photofinish::harness
