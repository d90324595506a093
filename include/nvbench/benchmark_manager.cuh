#pragma once

#include <nvbench/benchmark_base.cuh>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace nvbench {
using benchmark_vector = std::vector<std::unique_ptr<benchmark_base>>;

/// Every registered benchmark, in the order of registration.
struct benchmark_manager {
  static benchmark_manager& get();

  /// Looks for devices now. Without this, that happens when they are first needed.
  void initialize();

  benchmark_base& add(std::unique_ptr<benchmark_base> benchmark);
  const benchmark_vector& get_benchmarks() const { return m_benchmarks; }
  benchmark_vector clone_benchmarks() const;

  /// These throw std::runtime_error if there is none. Of equal names, the first is found.
  const benchmark_base& get_benchmark(const std::string& name) const;
  const benchmark_base& get_benchmark(std::size_t index) const;

 private:
  benchmark_manager() = default;

  benchmark_vector m_benchmarks;
};
}  // namespace nvbench
