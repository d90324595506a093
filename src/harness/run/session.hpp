#pragma once

#include "device/stream_timer.hpp"
#include "harness/measure/sampler.hpp"

#include <nvbench/printer_base.cuh>
#include <nvbench/state.cuh>

#include <map>
#include <string>

namespace photofinish::harness {
/// Leaves a benchmark function whose state has been skipped from inside `exec`.
struct state_abandoned {};
}  // namespace photofinish::harness

namespace nvbench::detail {
/// Runs states one at a time. What `exec` does is left to the two kinds: a run on its own, and one
/// side of a race.
class session {
 public:
  explicit session(printer_base& printer) : m_printer(&printer) {}
  virtual ~session() = default;

  /// Calls the benchmark function. Whatever it throws fails the state and goes no further.
  /// False if the function asked for its benchmark's other states to be skipped.
  bool run(state& current);

  void exec(state& current, unsigned flags, launcher_ref launcher);

 protected:
  virtual void measure(state& current, unsigned flags, photofinish::harness::sampler& source) = 0;
  virtual void warn(const std::string& message) { log(log_level::warn, message); }
  void log(log_level level, const std::string& message) { m_printer->log(level, message); }

  /// Makes the device current, and sets up what timing on it needs.
  void prepare(const device_info& device);

 private:
  void call_function(state& current);

  printer_base* m_printer;
  std::map<int, photofinish::device::stream_timer> m_timers;
};
}  // namespace nvbench::detail
