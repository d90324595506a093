#pragma once

#include <cstddef>
#include <memory>
#include <optional>

namespace photofinish::transfer {
/// Messages to one peer and from one peer, each in order. No call waits, and one thread makes all.
class channel {
 public:
  /// How many sends, and how many receives, are under way at most.
  static constexpr std::size_t window = 4;

  virtual ~channel() = default;

  /// A channel that queues sends by itself may take more of them.
  virtual std::size_t send_window() const { return window; }

  /// Prepares for messages of this size, while none is under way.
  virtual void reserve(std::size_t /*bytes*/) {}

  /// A message has at least one byte and under 2 GiB. Its memory is in use until it is finished.
  virtual void start_send(const void* data, std::size_t bytes) = 0;
  virtual void start_receive(void* data, std::size_t capacity) = 0;

  /// Makes progress, and retires the oldest send if it is complete. One must be under way.
  virtual bool finish_send() = 0;

  /// The same for the oldest receive, giving its size.
  virtual std::optional<std::size_t> finish_receive() = 0;
};

/// Holds each message back for as long as a link of that speed would take. `inner` must outlive it.
/// @throws std::invalid_argument unless the rate is positive.
std::unique_ptr<channel> paced(channel& inner, double bytes_per_second);

/// Carries the current GPU's memory over a channel that takes only host memory.
/// @throws std::invalid_argument in a build without nvCOMP.
std::unique_ptr<channel> through_pinned_memory(channel& inner);
}  // namespace photofinish::transfer
