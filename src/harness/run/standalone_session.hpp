#pragma once

#include "harness/isolation/journal.hpp"
#include "harness/measure/loops.hpp"
#include "harness/run/session.hpp"

#include <map>
#include <memory>
#include <optional>
#include <utility>

namespace photofinish::harness {
/// Measures as NVBench does: counters, then cold samples until a criterion is met, then a batch.
class standalone_session final : public nvbench::detail::session {
 public:
  using session::session;

  void log(nvbench::log_level level, const std::string& message) override;
  /// What has been logged since the last call.
  journal::log_lines take_log() { return std::exchange(m_log, {}); }

 private:
  void measure(nvbench::state& state, unsigned flags, sampler& source) override;
  void before_function(nvbench::state& state) override;
  void before_timing(nvbench::state& state, const gpu_work& work) override;
  void after_timing(nvbench::state& state, const gpu_work& work) override;
  bool probes_clock() const override { return true; }

  throttle_guard throttle_for(const nvbench::state& state, unsigned flags);
  void record(nvbench::state& state, const measurement& measured);
  void run_batch(nvbench::state& state, gpu_sampler& source, std::int64_t cold_samples);
  void read_counters(nvbench::state& state, const gpu_work& work);

  journal::log_lines m_log;
  std::unique_ptr<device::memory_trace> m_memory_trace;
  std::optional<std::size_t> m_peak_memory;
  std::map<std::pair<int, std::string>, double> m_floors;  // by device and timer
  std::map<int, double> m_times_of_nothing;                // by device
};
}  // namespace photofinish::harness
