#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <string>
#include <vector>

namespace photofinish::harness {
/// NVBench's JSON format 1.0.0.
std::string json_results(const std::vector<std::string>& args,
                         const nvbench::benchmark_vector& benchmarks);

/// What `--jsonlist-benches` and `--jsonlist-devices` print.
std::string json_listing(const nvbench::benchmark_vector& benchmarks);
std::string json_device_listing();
}  // namespace photofinish::harness
