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
                                          double decompress_seconds, std::size_t at_once) {
  const auto decoding = [&](std::size_t count) {
    const auto share = std::min(std::max(count, at_once), segments.size());
    return decompress_seconds * static_cast<double>(share) / static_cast<double>(segments.size());
  };
  std::vector<pipeline_path> paths;
  double bytes_from_here = 0;
  for (std::size_t left = 1; left <= segments.size(); ++left) {
    const auto& segment = segments[segments.size() - left];
    const auto bytes = static_cast<double>(segment.wire_bytes);
    bytes_from_here += bytes;
    // Once it is ready, either the link or the decoder is busy to the end.
    paths.push_back({segment.ready_seconds + decoding(1), bytes_from_here});
    paths.push_back({segment.ready_seconds + decoding(left), bytes});
  }
  return critical_among(std::move(paths));
}
}  // namespace photofinish::transfer
