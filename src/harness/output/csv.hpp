#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <string>

namespace photofinish::harness {
/// NVBench's CSV: a row per state, with columns in the order of their first use.
std::string csv_results(const nvbench::benchmark_vector& benchmarks);
}  // namespace photofinish::harness
