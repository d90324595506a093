// Counts the digits of all passes in one reading of the keys.
#pragma once
#include <photofinish/radix_sort/tile.cuh>

namespace photofinish::detail::sort {
using item_count = unsigned long long;  // as `atomicAdd` takes it

/// An array as 16-byte packs, and the items before and after them.
template <typename T>
struct packed_array {
  static constexpr int width = sizeof(T) == alignof(T) && sizeof(T) < 16 ? 16 / sizeof(T) : 1;
  struct alignas(width > 1 ? 16 : alignof(T)) pack {
    T items[width];
  };

  __device__ packed_array(T* items, std::int64_t count) {
    const auto to_boundary = (0 - reinterpret_cast<std::uintptr_t>(items) / sizeof(T)) % width;
    head = static_cast<int>(min(static_cast<std::int64_t>(to_boundary), count));
    packs = reinterpret_cast<pack*>(items + head);
    pack_count = (count - head) / width;
    loose = static_cast<int>(count - pack_count * width);
  }

  /// The index in the array of one of the `loose` items.
  __device__ std::int64_t loose_index(int which) const {
    return which < head ? which : which + pack_count * width;
  }

  int head;
  int loose;
  pack* packs;
  std::int64_t pack_count;
};

/// Shares the keys out among `threads` threads, in no order.
template <typename Key, typename Use>
__device__ __forceinline__ void for_each_key(Key* keys, std::int64_t count, int thread,
                                             std::int64_t threads, Use use) {
  using array = packed_array<Key>;
  constexpr int depth = array::width > 4 || sizeof(Key) > 16 ? 2 : 4;
  const array all(keys, count);
  if (thread < all.loose) use(keys[all.loose_index(thread)]);
#pragma unroll 1
  for (std::int64_t first = thread; first < all.pack_count; first += depth * threads) {
    typename array::pack loaded[depth];
#pragma unroll
    for (int step = 0; step < depth; ++step) {
      loaded[step] = all.packs[min(first + step * threads, all.pack_count - 1)];
    }
#pragma unroll
    for (int step = 0; step < depth; ++step) {
      if (first + step * threads >= all.pack_count) break;
#pragma unroll
      for (const Key& key : loaded[step].items) use(key);
    }
  }
}

/// A row for each digit and a column for each bank of shared memory. Column `c` counts pass
/// `c % slots`, and the lanes take their keys' digits in different orders, so that no two of them
/// ever want the same bank.
template <typename Order>
class digit_table {
 public:
  static constexpr int bytes = digits * lanes * 4;

  /// All the block's threads make it.
  __device__ digit_table(const Order& order, void* memory)
      : m_order(order), m_cells(static_cast<std::uint32_t*>(memory)) {
    for (auto at = threadIdx.x; at < bytes / 16; at += blockDim.x)
      static_cast<uint4*>(memory)[at] = {};
    __syncthreads();
  }

  __device__ __forceinline__ void count(const typename Order::key& key) const {
    const auto number = m_order.significant(key);
    std::uint32_t words[slot_words] = {};
#pragma unroll
    for (int word = 0; word < Order::words; ++word) words[word] = number.words[word];
    reorder_for_lane(words);
#pragma unroll
    for (int step = 0; step < slots; ++step) {
      const int column = own_lane() ^ step;
      const auto digit = __byte_perm(words[step / 4], 0, 0x4440 + column % min(slots, 4));
      atomicAdd(m_cells + digit * lanes + column, 1);
    }
  }

  /// Makes `keys_below` ready, once the block has met again. Gives the passes in which a digit
  /// differs from that of `sample`; each warp gives its share of them.
  __device__ std::uint32_t sum_up(const typename Order::key& sample) const {
    const int warps = static_cast<int>(blockDim.x) / lanes;
    __syncthreads();
    for (int digit = own_warp(); digit < digits; digit += warps) {
      std::uint32_t total = m_cells[digit * lanes + own_lane()];
#pragma unroll
      for (int step = slots; step < lanes; step *= 2)
        total += __shfl_xor_sync(all_lanes, total, step);
      __syncwarp();
      total_of(own_lane(), digit) = total;
    }
    __syncthreads();
    std::uint32_t varying = 0;
    for (int pass = own_warp(); pass < m_order.passes(); pass += warps) {
      const int usual = static_cast<int>(m_order.digit_in(pass)(sample));
      std::uint32_t before = 0;
#pragma unroll
      for (int first = 0; first < digits; first += lanes) {
        const int digit = first + own_lane();
        const std::uint32_t total = total_of(pass, digit);
        if (total > 0 && digit != usual) varying |= 1U << pass;
        const std::uint32_t through = before + sum_up_to_own_lane(total);
        total_of(pass, digit) = through - total;
        before = __shfl_sync(all_lanes, through, lanes - 1);
      }
    }
    return or_of_lanes(varying);
  }

  __device__ std::uint32_t keys_below(int pass, int digit) const { return total_of(pass, digit); }

 private:
  static constexpr int slots = Order::bits > 128 ? 32
                                                 : tuning::size_class(Order::bits / digit_bits);
  static constexpr int slot_words = divided_up(slots, 4);

  /// Moves word `w` to `w ^ (lane / 4)`.
  __device__ __forceinline__ static void reorder_for_lane(std::uint32_t (&words)[slot_words]) {
#pragma unroll
    for (int distance = 1; distance < slot_words; distance *= 2) {
      const bool swaps = (own_lane() / 4 & distance) != 0;
#pragma unroll
      for (int low = 0; low < slot_words; ++low) {
        if ((low & distance) != 0) continue;
        const std::uint32_t lower = words[low];
        const std::uint32_t higher = words[low | distance];
        words[low] = swaps ? higher : lower;
        words[low | distance] = swaps ? lower : higher;
      }
    }
  }

  /// Skewed, so that a warp can read one pass's totals at once.
  __device__ std::uint32_t& total_of(int pass, int digit) const {
    return m_cells[digit * lanes + (pass + digit) % lanes];
  }

  Order m_order;
  std::uint32_t* m_cells;
};
}  // namespace photofinish::detail::sort
