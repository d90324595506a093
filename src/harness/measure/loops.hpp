#pragma once

#include "harness/measure/sampler.hpp"

#include <nvbench/detail/settings.cuh>

#include <cstdint>
#include <vector>

namespace photofinish::harness {
struct sample_set {
  std::vector<double> cpu;
  std::vector<double> gpu;  // empty for a CPU-only state
  double wall_seconds = 0;
  bool timed_out = false;

  void add(const sample& taken);
};

struct batch_result {
  std::int64_t launches = 0;
  double gpu_seconds = 0;
  double wall_seconds = 0;
  bool timed_out = false;
};

/// Returns the last warm-up.
sample warm_up(sampler& source, const nvbench::detail::settings& settings);

/// Samples until the stopping criterion is met or the timeout passes.
sample_set collect(sampler& source, const nvbench::detail::settings& settings);

batch_result run_batches(gpu_sampler& source, const nvbench::detail::settings& settings,
                         std::int64_t fewest_launches);
}  // namespace photofinish::harness
