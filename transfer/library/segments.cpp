#include "segments.hpp"

#include "backends.hpp"

#include <numeric>
#include <tuple>

namespace photofinish::transfer {
namespace {
/// nvCOMP gives a chunk to a warp or a block, so only thousands of them fill a GPU. More would make
/// the pipeline slow to fill, but ANS has a step in each call that takes as long for few chunks.
/// Each end works out the segments alone, so their sizes and order cannot change between releases.
std::size_t chunks_in_gpu_segment(algorithm kind) { return kind == algorithm::ans ? 3072 : 2048; }

std::size_t segment_bytes_for(const codec& settings, const exchange_options& options) {
  const auto usual = options.where.on == processor::cpu
                         ? std::size_t{1} << 20
                         : std::min(chunks_in_gpu_segment(settings.kind) * settings.chunk_bytes,
                                    std::size_t{512} << 20);
  const auto wanted = options.segment_bytes == 0 ? usual : options.segment_bytes;
  if (wanted > most_bytes_per_frame) throw std::invalid_argument("a segment has at most 1 GiB");
  return std::max<std::size_t>(wanted / settings.chunk_bytes, 1) * settings.chunk_bytes;
}

struct stretch {
  std::size_t buffer;
  std::size_t start;
  std::size_t bytes;
};

std::vector<stretch> stretches_of(const std::vector<incoming>& buffers,
                                  const exchange_options& options) {
  std::vector<stretch> all;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const auto& [data, bytes, settings] = buffers[index];
    validate(settings);
    const auto step = segment_bytes_for(settings, options);
    for (std::size_t start = 0; start < bytes; start += step) {
      all.push_back({index, start, std::min(step, bytes - start)});
    }
  }
  return all;
}

/// Sent in order, a column that shrinks well would starve the link, and one that does not would
/// clog it. Striding by the golden ratio gives every part of the run the whole table's mix.
std::vector<stretch> mixed(const std::vector<stretch>& in_order) {
  const auto count = in_order.size();
  auto stride = count * 618 / 1000;
  while (std::gcd(stride, count) > 1) ++stride;
  std::vector<stretch> all(count);
  for (std::size_t at = 0; at < count; ++at) all[at] = in_order[at * stride % count];
  return all;
}

auto fields_of(const codec& settings) {
  return std::tie(settings.kind, settings.chunk_bytes, settings.level, settings.element_bytes,
                  settings.rle_passes, settings.delta_passes, settings.bitpack);
}

std::size_t note_coding(std::vector<segment_list::coding>& known, const codec& settings,
                        std::size_t bytes) {
  std::size_t at = 0;
  while (at < known.size() && fields_of(known[at].settings) != fields_of(settings)) ++at;
  if (at == known.size()) known.push_back({settings});
  ++known[at].segments;
  known[at].most_bytes = std::max(known[at].most_bytes, bytes);
  return at;
}
}  // namespace

segment_list::segment_list(const std::vector<incoming>& buffers, const exchange_options& options)
    : buffer_count(buffers.size()) {
  std::size_t frame_bytes = 0;
  for (const auto& [index, start, bytes] : mixed(stretches_of(buffers, options))) {
    const auto& settings = buffers[index].with;
    auto& piece = segments.emplace_back();
    piece.buffer = index;
    piece.message = piece.raw = static_cast<std::byte*>(buffers[index].data) + start;
    piece.message_bytes = piece.capacity = piece.raw_bytes = bytes;
    if (settings.kind == algorithm::none) continue;
    piece.coding = note_coding(codings, settings, bytes);
    piece.capacity = rounded_up(frame_capacity(settings, bytes), block_alignment);
    piece.message_bytes = 0;
    piece.state = segment::progress::pending;
    frame_bytes += piece.capacity;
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
