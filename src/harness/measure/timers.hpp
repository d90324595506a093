#pragma once

#include "device/graph.hpp"
#include "device/stream_timer.hpp"
#include "harness/measure/sampler.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace photofinish::harness {
/// A launcher, and the real stream that it is measured on.
struct gpu_work {
  nvbench::detail::launcher_ref launcher;
  const nvbench::cuda_stream* stream;
  device::stream_timer* timer;

  gpu_sampler sampler(gpu_sampling how) const;
};

/// Samples the work with the timer that `how` names. Only one may exist at a time.
class timed_work {
 public:
  /// The launcher must have run once, unless the timer is "events".
  /// @throws device::unavailable
  timed_work(const gpu_work& work, gpu_sampling how);
  timed_work(const timed_work&) = delete;
  timed_work& operator=(const timed_work&) = delete;
  ~timed_work() { m_work.timer->read_from(nullptr); }

  gpu_sampler& source() { return m_source; }

 private:
  using launcher_function = std::function<void(nvbench::launch&, nvbench::detail::region_timer&)>;

  gpu_sampler set_up(gpu_sampling how);

  gpu_work m_work;
  std::unique_ptr<device::work_trace> m_trace;
  device::executable_graph m_graph;
  launcher_function m_replay;
  gpu_sampler m_source;
};

/// What the timed region of one call has the GPU do, from a few more calls. No timed_work may
/// exist.
results::traced_work trace_calls(const gpu_work& work);

/// The median that `timer` reads on that stream for one empty kernel, or for no work at all.
double time_of_empty_kernel(const gpu_work& place, const std::string& timer);
double time_of_nothing(const gpu_work& place);
}  // namespace photofinish::harness
