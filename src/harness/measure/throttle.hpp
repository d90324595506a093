#pragma once

#include "harness/measure/sampler.hpp"

#include <functional>
#include <string>

namespace photofinish::harness {
struct throttle_policy {
  double lowest_clock = 0;  // Hz; 0 accepts every sample
  double recovery_delay = 0;
  std::function<void(double seconds)> sleep;
  std::function<void(const std::string&)> warn;
};

/// Rejects samples taken at a low SM clock, and lets the GPU rest. When that does not help, as with
/// locked clocks, it says so and accepts them all.
class throttle_guard {
 public:
  explicit throttle_guard(throttle_policy policy = {}) : m_policy(std::move(policy)) {}

  bool accepts(const sample& taken, bool has_time_to_retry);
  double seconds_slept() const { return m_slept; }

 private:
  throttle_policy m_policy;
  int m_dropped = 0;
  int m_dropped_in_a_row = 0;
  double m_delay = 0;
  double m_slept = 0;
};
}  // namespace photofinish::harness
