#include "transfer/report/critical_paths.hpp"

#include <algorithm>

namespace photofinish::transfer {
namespace {
/// The link speed above which a path with fewer bytes and more coding is the longer.
double overtaking_rate(const pipeline_path& heavier, const pipeline_path& lighter) {
  return (heavier.wire_bytes - lighter.wire_bytes) /
         (lighter.codec_seconds - heavier.codec_seconds);
}
}  // namespace

std::vector<pipeline_path> critical_among(std::vector<pipeline_path> paths) {
  std::ranges::sort(paths, std::greater{}, [](const pipeline_path& each) {
    return std::pair(each.wire_bytes, each.codec_seconds);
  });
  std::vector<pipeline_path> kept;  // from the slowest link's to the fastest's
  for (const auto& next : paths) {
    if (!kept.empty() && next.codec_seconds <= kept.back().codec_seconds) continue;
    while (kept.size() > 1 && overtaking_rate(kept.back(), next) <=
                                  overtaking_rate(kept[kept.size() - 2], kept.back())) {
      kept.pop_back();
    }
    kept.push_back(next);
  }
  return kept;
}

std::vector<pipeline_path> critical_paths(std::span<const sent_segment> segments,
                                          double seconds_per_coded_byte, std::size_t at_once) {
  sent_segment left;
  for (const auto& segment : segments) {
    left.wire_bytes += segment.wire_bytes;
    left.coded_bytes += segment.coded_bytes;
  }
  const auto all = left;
  const auto decoding = [&](const sent_segment& first, std::size_t bytes) {
    const auto among_lanes = std::min(first.coded_bytes * at_once, all.coded_bytes);
    return seconds_per_coded_byte * static_cast<double>(std::max(bytes, among_lanes));
  };
  std::vector<pipeline_path> paths;
  const auto add = [&](double codec_seconds, std::size_t wire_bytes) {
    paths.push_back({codec_seconds, static_cast<double>(wire_bytes)});
  };
  for (const auto& segment : segments) {
    const double rest = decoding(segment, left.coded_bytes);
    // The link is busy from this one to the end, or only with this one, or from the start to it.
    add(segment.ready_seconds + decoding(segments.back(), 0), left.wire_bytes);
    add(segment.ready_seconds + rest, segment.wire_bytes);
    left.wire_bytes -= segment.wire_bytes;
    left.coded_bytes -= segment.coded_bytes;
    add(segments.front().ready_seconds + rest, all.wire_bytes - left.wire_bytes);
  }
  return critical_among(std::move(paths));
}
}  // namespace photofinish::transfer
