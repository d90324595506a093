#pragma once

#include <nvbench/types.cuh>

#include <string>
#include <vector>

namespace nvbench {
/// The samples of one `exec`, in the order in which they were taken.
struct sample_set {
  std::string timer;                // "events", "cupti", "graph" or "cpu"
  std::vector<float64_t> cpu;       // seconds
  std::vector<float64_t> gpu;       // seconds; empty for a CPU-only state
  std::vector<float64_t> sm_clock;  // Hz; empty if it was not measured

  /// The times that count.
  const std::vector<float64_t>& times() const { return gpu.empty() ? cpu : gpu; }
};
}  // namespace nvbench
