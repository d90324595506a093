// Short integers without values need not move: they are counted, and written out afresh.
#pragma once
#include <photofinish/radix_sort/passes.cuh>

namespace photofinish::detail::sort {
template <typename Job>
inline constexpr bool can_count =
    !Job::has_values && Job::item_bytes <= 2 && is_integer<typename Job::key> &&
    std::is_same_v<typename Job::key_order, key_order<typename Job::key, whole_key>>;

/// Half of the 16-bit keys' counters fit in a block's shared memory.
inline constexpr int half_bins = 1 << 15;
inline constexpr int half_bins_bytes = (half_bins + 2 * lanes) * 4;

/// Blocks work in pairs that read the same keys. Each adds its running totals to `starts`.
template <typename Order>
__global__ void __launch_bounds__(histogram_threads)
    count_short_keys(Order order, typename Order::key* keys, std::int64_t count,
                     item_count* starts) {
  auto* const bins = reinterpret_cast<std::uint32_t*>(shared_memory());
  auto* const warp_sums = bins + half_bins;
  for (int at = own_thread(); at < half_bins / 4; at += histogram_threads) {
    reinterpret_cast<uint4*>(bins)[at] = {};
  }
  __syncthreads();
  const int first_bin = static_cast<int>(blockIdx.x % 2) * half_bins;
  std::uint32_t below = 0;
  for_each_key(keys, count, static_cast<int>(blockIdx.x / 2) * histogram_threads + own_thread(),
               static_cast<int>(gridDim.x / 2) * histogram_threads, [&](const auto& key) {
                 const int bin =
                     static_cast<int>((mapped_field(key) ^ order.flip) & 0xffff) - first_bin;
                 below += bin < 0 ? 1 : 0;
                 if (bin >= 0 && bin < half_bins) atomicAdd(bins + bin, 1);
               });
  __syncthreads();

  constexpr int warp_bins = half_bins / (histogram_threads / lanes);
  const int own_first = own_warp() * warp_bins + own_lane();
  std::uint32_t counted = 0;
  for (int at = 0; at < warp_bins; at += lanes) counted += bins[own_first + at];
  counted = sum_up_to_own_lane(counted);
  below = sum_up_to_own_lane(below);
  if (own_lane() == lanes - 1) {
    warp_sums[own_warp()] = counted;
    warp_sums[lanes + own_warp()] = below;
  }
  __syncthreads();
  std::uint32_t through = sum_up_to_own_lane(warp_sums[lanes + own_lane()] +
                                             (own_lane() < own_warp() ? warp_sums[own_lane()] : 0));
  await_earlier_kernel();
  admit_next_kernel();
#pragma unroll 4
  for (int at = 0; at < warp_bins; at += lanes) {
    const std::uint32_t total = bins[own_first + at];
    through = __shfl_sync(all_lanes, through, lanes - 1) + sum_up_to_own_lane(total);
    atomicAdd(starts + (first_bin + own_first + at), through - total);
  }
}

/// The keys of the sorted array, for places that never fall.
template <typename Key>
class sorted_keys {
 public:
  __device__ sorted_keys(const item_count* starts, std::uint32_t flip)
      : m_starts(starts), m_flip(flip ^ mapped_field(Key{})) {}

  __device__ Key at(item_count place) {
    if (place >= m_end) go_to(m_bin + 1);
    if (place >= m_end) go_to(search(place));
    return static_cast<Key>(static_cast<unsigned_of<sizeof(Key)>>(m_bin ^ m_flip));
  }

  /// Whether the key last given is at `place` too.
  __device__ bool lasts_to(item_count place) const { return place < m_end; }

 private:
  static constexpr int bins = 1 << 8 * sizeof(Key);

  __device__ void go_to(int bin) {
    m_bin = bin;
    m_end = bin + 1 < bins ? m_starts[bin + 1] : ~item_count{0};
  }

  __device__ int search(item_count place) const {
    int bin = 0;
#pragma unroll 1
    for (int step = bins / 2; step > 0; step /= 2) bin += m_starts[bin + step] <= place ? step : 0;
    return bin;
  }

  const item_count* m_starts;
  std::uint32_t m_flip;
  int m_bin = -1;
  item_count m_end = 0;
};

inline constexpr int fill_threads = 256;

/// Each warp writes `rows` consecutive rows of packs.
template <typename Key>
__global__ void __launch_bounds__(fill_threads)
    write_counted(Key* out, std::int64_t count, const item_count* starts, std::uint32_t flip,
                  int rows) {
  using array = packed_array<Key>;
  const array all(out, count);
  await_earlier_kernel();
  if (blockIdx.x == 0 && own_thread() < all.loose) {
    const auto place = all.loose_index(own_thread());
    out[place] = sorted_keys<Key>(starts, flip).at(place);
  }
  sorted_keys<Key> keys(starts, flip);
  const std::int64_t warp = std::int64_t{blockIdx.x} * (fill_threads / lanes) + own_warp();
  const auto end = min((warp + 1) * rows * lanes, all.pack_count);
  for (auto index = warp * rows * lanes + own_lane(); index < end; index += lanes) {
    const item_count place = all.head + index * array::width;
    typename array::pack made;
    const Key first = keys.at(place);
#pragma unroll
    for (Key& key : made.items) key = first;
    if (!keys.lasts_to(place + array::width - 1)) {
#pragma unroll
      for (int item = 1; item < array::width; ++item) made.items[item] = keys.at(place + item);
    }
    all.packs[index] = made;
  }
}
}  // namespace photofinish::detail::sort
