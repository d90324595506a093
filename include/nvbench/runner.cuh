#pragma once

#include <nvbench/benchmark_base.cuh>

namespace nvbench {
/// Runs one benchmark without `NVBENCH_MAIN`, as its own `run` does.
template <typename Benchmark>
struct runner {
  explicit runner(Benchmark& benchmark) : m_benchmark(&benchmark) {}

  void generate_states() { m_benchmark->generate_states(); }
  void run() { m_benchmark->run(); }
  void run_or_skip(bool& skip_remaining) { m_benchmark->run_or_skip(skip_remaining); }

 private:
  benchmark_base* m_benchmark;
};
}  // namespace nvbench
