#include "segments.hpp"

#include "backends.hpp"

#include <tuple>

namespace photofinish::transfer {
namespace {
std::size_t segment_bytes_for(const codec& settings, const exchange_options& options) {
  // nvCOMP gives a chunk to a warp or a block, so only thousands of them fill a GPU.
  const auto usual = options.where.on == processor::cpu
                         ? std::size_t{1} << 20
                         : std::min(2048 * settings.chunk_bytes, std::size_t{512} << 20);
  const auto wanted = options.segment_bytes == 0 ? usual : options.segment_bytes;
  if (wanted > most_bytes_per_frame) throw std::invalid_argument("a segment has at most 1 GiB");
  return std::max<std::size_t>(wanted / settings.chunk_bytes, 1) * settings.chunk_bytes;
}

auto fields_of(const codec& settings) {
  return std::tie(settings.kind, settings.chunk_bytes, settings.level, settings.element_bytes,
                  settings.rle_passes, settings.delta_passes, settings.bitpack);
}

std::size_t note_coding(std::vector<segment_list::coding>& known, const codec& settings,
                        std::size_t bytes) {
  std::size_t at = 0;
  while (at < known.size() && fields_of(known[at].settings) != fields_of(settings)) ++at;
  if (at == known.size()) known.push_back({settings, 0});
  known[at].most_bytes = std::max(known[at].most_bytes, bytes);
  return at;
}
}  // namespace

segment_list::segment_list(const std::vector<incoming>& buffers, const exchange_options& options)
    : buffer_count(buffers.size()) {
  std::size_t frame_bytes = 0;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const auto& [data, bytes, settings] = buffers[index];
    validate(settings);
    const auto step = segment_bytes_for(settings, options);
    for (std::size_t start = 0; start < bytes; start += step) {
      auto& piece = segments.emplace_back();
      piece.buffer = index;
      piece.message = piece.raw = static_cast<std::byte*>(data) + start;
      piece.message_bytes = piece.capacity = piece.raw_bytes = std::min(step, bytes - start);
      if (settings.kind == algorithm::none) continue;
      piece.coding = note_coding(codings, settings, piece.raw_bytes);
      piece.capacity = rounded_up(frame_capacity(settings, piece.raw_bytes), block_alignment);
      piece.message_bytes = 0;
      piece.state = segment::progress::pending;
      frame_bytes += piece.capacity;
    }
  }
  if (frame_bytes == 0) return;
  frames = block<>(memory_of(options.where), frame_bytes);
  auto* next = frames.data();
  for (auto& piece : segments) {
    if (!piece.coding) continue;
    piece.message = next;
    next += piece.capacity;
  }
}

std::vector<buffer_cost> segment_list::costs() const {
  std::vector<buffer_cost> totals(buffer_count);
  for (const auto& piece : segments) {
    totals[piece.buffer].wire_bytes += piece.message_bytes;
    totals[piece.buffer].lane_seconds += piece.lane_seconds;
  }
  return totals;
}
}  // namespace photofinish::transfer
