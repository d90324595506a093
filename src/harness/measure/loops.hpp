#pragma once

#include "harness/measure/sampler.hpp"
#include "harness/measure/throttle.hpp"

#include <nvbench/detail/settings.cuh>
#include <nvbench/sample_set.cuh>

#include <cstdint>

namespace photofinish::harness {
enum class stop_reason { precise, max_wall_time, max_samples, criterion, timeout, run_once };

/// The flag or the word that a user knows it by.
const char* name(stop_reason reason);

struct measurement {
  explicit measurement(const sampler& source) : samples{.timer = source.timer_name()} {}

  nvbench::sample_set samples;
  double wall_seconds = 0;
  stop_reason stopped_by = stop_reason::criterion;

  void add(const sample& taken);
};

/// Half the width of a 95% interval for the mean time, over that mean.
double relative_error(const measurement& measured);

struct batch_result {
  std::int64_t launches = 0;
  double gpu_seconds = 0;
  double wall_seconds = 0;
  bool timed_out = false;
};

/// Returns the last warm-up.
sample warm_up(sampler& source, const nvbench::detail::settings& settings);

/// Samples until the stopping criterion is met or the timeout passes. It keeps one at least.
measurement collect(sampler& source, const nvbench::detail::settings& settings,
                    throttle_guard throttle = throttle_guard());

/// The GPU time that a batch measurement aims at.
double batch_seconds(const nvbench::detail::settings& settings);

batch_result run_batches(gpu_sampler& source, const nvbench::detail::settings& settings,
                         std::int64_t fewest_launches);
}  // namespace photofinish::harness
