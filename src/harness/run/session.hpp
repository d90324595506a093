#pragma once

#include "harness/measure/timers.hpp"

#include <nvbench/printer_base.cuh>
#include <nvbench/state.cuh>

#include <map>
#include <optional>
#include <string>

namespace photofinish::harness {
/// Leaves a benchmark function whose state has been skipped from inside `exec`.
struct state_abandoned {};

void fail(nvbench::state& state, std::string reason);
}  // namespace photofinish::harness

namespace nvbench::detail {
/// Runs states one at a time. How many samples `exec` takes is left to the two kinds: a run on its
/// own, and one side of a race.
class session {
 public:
  explicit session(printer_base& printer) : m_printer(&printer) {}
  virtual ~session() = default;

  /// Calls the benchmark function. Whatever it throws fails the state and goes no further.
  void run(state& current);

  void exec(state& current, unsigned flags, launcher_ref launcher);

 protected:
  using gpu_work = photofinish::harness::gpu_work;

  virtual void measure(state& current, unsigned flags, photofinish::harness::sampler& source) = 0;

  // For what is gathered beside the samples. They are called for GPU states, in this order.
  virtual void before_function(state& /*current*/) {}
  virtual void before_timing(state& /*current*/, const gpu_work& /*work*/) {}
  virtual void after_timing(state& /*current*/, const gpu_work& /*work*/) {}
  virtual bool probes_clock() const { return false; }

  virtual void log(log_level level, const std::string& message) { m_printer->log(level, message); }
  void warn(const std::string& message) { log(log_level::warn, message); }
  printer_base& printer() const { return *m_printer; }

 private:
  /// Makes the device current too.
  photofinish::device::stream_timer& timer_on(const device_info& gpu);
  void call_function(state& current);
  void exec_on_cpu(state& current, unsigned flags, launcher_ref launcher);
  void exec_on_gpu(state& current, unsigned flags, const gpu_work& work);
  void time_on_gpu(state& current, unsigned flags, const gpu_work& work);
  static void inspect_output(state& current);
  void check_rate(const state& current);

  printer_base* m_printer;
  std::map<int, std::unique_ptr<photofinish::device::stream_timer>> m_timers;
  /// Taken off the current state's stream when its last `exec` ended.
  std::optional<cudaAccessPolicyWindow> m_access_window;
};
}  // namespace nvbench::detail
