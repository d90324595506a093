#pragma once

#include <nvbench/printer_base.cuh>

namespace photofinish::harness {
/// Measures every state in order, and stores it in its benchmark.
void run_standalone(const nvbench::benchmark_vector& benchmarks, nvbench::printer_base& printer);
}  // namespace photofinish::harness
