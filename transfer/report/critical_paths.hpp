#pragma once

#include <photofinish/transfer/exchange.hpp>

#include <span>

namespace photofinish::transfer {
/// A way through the pipeline: waiting for a segment, sending some, and decoding the rest. The
/// exchange lasts at least as long as each.
struct pipeline_path {
  double codec_seconds = 0;
  double wire_bytes = 0;

  double seconds(double link_rate) const { return codec_seconds + wire_bytes / link_rate; }
};

/// Those that are the longest at some link speed.
std::vector<pipeline_path> critical_among(std::vector<pipeline_path> paths);

/// Of one rank's segments, which are decoded `at_once` at a time.
std::vector<pipeline_path> critical_paths(std::span<const sent_segment> segments,
                                          double seconds_per_coded_byte, std::size_t at_once);
}  // namespace photofinish::transfer
