#pragma once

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
};
}  // namespace photofinish::device
