#pragma once

#include "harness/measure/timers.hpp"

#include <nvbench/state.cuh>

namespace photofinish::harness {
struct counter_run {
  int passes = 0;
  double wall_seconds = 0;
};

/// Replays the launcher, cold, for the counters that the state asks for, and adds their summaries.
/// @throws device::unavailable
counter_run collect_counters(nvbench::state& state, const gpu_work& work);
}  // namespace photofinish::harness
