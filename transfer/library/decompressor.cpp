#include "decompressor.hpp"

#include "clock.hpp"

#include <algorithm>

namespace photofinish::transfer {
namespace {
/// A call of nvCOMP's Zstd decoder costs a millisecond beyond its chunks, and takes whole
/// multiprocessors meanwhile, so other lanes cannot hide that. Fewer and larger calls do.
bool is_decoded_jointly(const codec& settings, processor on) {
  return on == processor::gpu && settings.kind == algorithm::zstd;
}

/// At least as many as the lanes would take. Its scratch is three times their size.
std::size_t frames_in_joint_call(const segment_list::coding& of, std::size_t lanes) {
  const auto affordable = (std::size_t{1} << 30) / of.most_bytes;
  return std::min(std::clamp(affordable, lanes, 2 * lanes), of.segments);
}
}  // namespace

decompressor::decompressor(segment_list& arrivals, std::size_t lanes, placement where)
    : m_arrivals(&arrivals) {
  std::size_t decoded_alone = 0;
  for (const auto& each : arrivals.codings) {
    if (!is_decoded_jointly(each.settings, where.on)) decoded_alone += each.segments;
  }
  m_alone.resize(std::min(lanes, decoded_alone));
  m_pools.emplace_back(m_alone.size(), 1,
                       [this](auto lane, auto tasks) { decode_alone(lane, tasks.front()); });

  for (const auto& each : arrivals.codings) {
    const bool is_joint = is_decoded_jointly(each.settings, where.on);
    m_pool_of_coding.push_back(is_joint ? m_pools.size() : 0);
    for (auto& lane : m_alone) {
      lane.push_back(is_joint ? nullptr : make_decoder(each.settings, each.most_bytes, where));
    }
    if (!is_joint) continue;
    const auto frames = frames_in_joint_call(each, lanes);
    m_joint.push_back(gpu::make_decoder(each.settings, each.most_bytes, frames, memory_of(where)));
    m_pools.emplace_back(1, frames, [this, coder = m_joint.back().get()](auto, auto tasks) {
      decode_together(*coder, tasks);
    });
  }
}

void decompressor::add(std::size_t first_segment, std::size_t count) {
  std::vector<std::vector<std::size_t>> of_pool(m_pools.size());
  for (auto at = first_segment; at < first_segment + count; ++at) {
    if (const auto coding = m_arrivals->segments[at].coding) {
      of_pool[m_pool_of_coding[*coding]].push_back(at);
    }
  }
  for (std::size_t pool = 0; pool < m_pools.size(); ++pool) m_pools[pool].add(of_pool[pool]);
}

std::exception_ptr decompressor::drain() {
  std::exception_ptr first;
  for (auto& pool : m_pools) {
    if (const auto failure = pool.drain(); !first) first = failure;
  }
  return first;
}

void decompressor::decode_alone(std::size_t lane, std::size_t task) {
  auto& piece = m_arrivals->segments[task];
  const double start = steady_seconds();
  m_alone[lane][piece.coding.value_or(0)]->decode(piece.message, piece.message_bytes, piece.raw,
                                                  piece.raw_bytes);
  piece.lane_seconds = steady_seconds() - start;
}

void decompressor::decode_together(joint_decoder& coder, std::span<const std::size_t> tasks) {
  std::vector<decoding_order> orders;
  double raw_bytes = 0;
  for (const auto task : tasks) {
    const auto& piece = m_arrivals->segments[task];
    orders.push_back({piece.message, piece.message_bytes, piece.raw, piece.raw_bytes});
    raw_bytes += static_cast<double>(piece.raw_bytes);
  }
  const double start = steady_seconds();
  coder.decode_together(orders);
  const double seconds = steady_seconds() - start;
  for (const auto task : tasks) {
    auto& piece = m_arrivals->segments[task];
    piece.lane_seconds = seconds * static_cast<double>(piece.raw_bytes) / raw_bytes;
  }
}
}  // namespace photofinish::transfer
