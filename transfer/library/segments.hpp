#pragma once

#include "block.hpp"

#include <photofinish/transfer/exchange.hpp>

#include <atomic>
#include <deque>

namespace photofinish::transfer {
/// The part of a buffer that travels as one message.
struct segment {
  enum class progress { pending, ready, failed };

  std::size_t buffer = 0;
  std::byte* raw = nullptr;
  std::size_t raw_bytes = 0;
  std::byte* message = nullptr;  // its frame, or the raw bytes themselves
  std::size_t capacity = 0;
  std::size_t message_bytes = 0;
  std::optional<std::size_t> coding;  // a position in `codings`; none if it travels raw
  double lane_seconds = 0;
  double ready_seconds = 0;  // since compressing began
  std::atomic<progress> state = progress::ready;
};

/// One direction's buffers, cut into segments, with room for their frames.
struct segment_list {
  struct coding {
    codec settings;
    std::size_t most_bytes = 0;
    std::size_t segments = 0;
  };

  segment_list(const std::vector<incoming>& buffers, const exchange_options& options);

  std::vector<buffer_cost> costs() const;

  std::size_t buffer_count;
  std::deque<segment> segments;
  std::vector<coding> codings;  // the distinct ones
  block<> frames;
};
}  // namespace photofinish::transfer
