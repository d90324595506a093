#pragma once

#include <optional>

namespace photofinish::device {
/// All that the measuring code sees of a GPU. Tests script it.
class timed_stream {
 public:
  virtual ~timed_stream() = default;

  virtual void evict_l2() = 0;

  /// Throws if anything queued so far failed to launch or to run.
  virtual void synchronize() = 0;

  /// Keeps queued work from starting until `release`, or for `timeout` seconds at most.
  virtual void hold(double timeout) = 0;
  virtual void release() noexcept = 0;
  virtual bool hold_timed_out() const = 0;

  virtual void mark_start() = 0;
  virtual void mark_stop() = 0;
  /// Seconds between the two marks, once the stream is synchronised.
  virtual double elapsed() const = 0;

  virtual void probe_clock_before() = 0;
  virtual void probe_clock_after() = 0;
  /// The mean SM clock between the two probes in Hz, if they could tell.
  virtual std::optional<double> sm_clock() const = 0;

  /// Waits for what is queued on any stream, for `limit` seconds at most. Returns the wait.
  virtual double wait_for_all_streams(double limit) = 0;
};
}  // namespace photofinish::device
