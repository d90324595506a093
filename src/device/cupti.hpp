#pragma once

#include "results/gpu_work.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

/// What we take from CUPTI, which is loaded when first needed. Each entry point throws
/// `unavailable` if this build or this machine lacks it.
namespace photofinish::device {
/// Records for as long as it lives. One trace may exist at a time. It is also `unavailable` while
/// another tool, such as a profiler, is using CUPTI.
class work_trace {
 public:
  virtual ~work_trace() = default;

  /// For how long any kernel, copy or memset was running, of those that ended since the last call.
  virtual double take_busy_seconds() = 0;
};
std::unique_ptr<work_trace> trace_work();

/// The same, for what each kernel, copy and memset is. Launching costs more meanwhile.
class launch_trace {
 public:
  virtual ~launch_trace() = default;

  /// Those since the last call, as they began, with mangled names. The GPU must be idle.
  virtual results::gpu_operations take_launches() = 0;
};
std::unique_ptr<launch_trace> trace_launches();

/// The same, for allocations of device memory.
class memory_trace {
 public:
  virtual ~memory_trace() = default;

  /// The most bytes held at once, of those allocated since the trace began.
  virtual std::size_t peak_bytes() = 0;
};
std::unique_ptr<memory_trace> trace_memory();

/// Brackets the work whose counters are read. The GPU must be idle at both calls.
struct counted_region {
  std::function<void()> begin;
  std::function<void()> end;
};

struct counter_values {
  std::vector<double> values;  // one per metric
  int passes = 0;
};

/// Calls `replay` until every metric has been read on the current device.
/// @throws std::runtime_error if CUPTI is there but will not profile.
counter_values read_counters(const std::vector<std::string>& metrics,
                             const std::function<void(const counted_region&)>& replay);
}  // namespace photofinish::device
