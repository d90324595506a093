// A block puts a tile of items in the order of one digit, stably, in shared memory.
#pragma once
#include <photofinish/primitives/warp.cuh>
#include <photofinish/radix_sort/job.cuh>
#include <photofinish/radix_sort/votes.cuh>

namespace photofinish::detail::sort {
__device__ __forceinline__ char* shared_memory() {
  extern __shared__ __align__(128) char sort_shared_memory[];
  return sort_shared_memory;
}

/// Where a tile's parts are in shared memory, in bytes. Each warp's counters come first, and one
/// more that nothing reads.
struct tile_layout {
  int shifts;
  int keys;
  int values;
  int bytes;
};

template <typename Job>
__host__ __device__ constexpr tile_layout layout_of(int threads, int rows) {
  tile_layout at{};
  at.shifts = threads / lanes * digits * 4 + 128;
  at.keys = at.shifts + (threads >= digits ? digits * 8 : 0);
  at.values = at.keys + divided_up(threads * rows * bytes_of<typename Job::key>, 128) * 128;
  at.bytes = at.values + threads * rows * bytes_of<typename Job::value>;
  return at;
}

/// Each warp holds consecutive items, a row of 32 at a time. All threads make every call.
template <typename Job, int Threads, int Rows, bool IsFull>
class tile {
 public:
  using key = typename Job::key;
  using value = typename Job::value;
  using arrays = typename Job::arrays;
  static constexpr int warps = Threads / lanes;
  /// The first threads each answer for this many consecutive digits.
  static constexpr int own_digits = Threads >= digits ? 1 : digits / Threads;
  static_assert(Threads % lanes == 0 && (Threads >= digits || digits % Threads == 0));

  struct alignas(4 * own_digits) per_digit {
    std::uint32_t of[own_digits];
  };

  __device__ static bool owns_digits() { return Threads <= digits || own_thread() < digits; }

  /// Where `place` puts the items.
  __device__ static arrays placed() {
    constexpr auto at = layout_of<Job>(Threads, Rows);
    return {reinterpret_cast<key*>(shared_memory() + at.keys),
            reinterpret_cast<value*>(shared_memory() + at.values)};
  }

  /// For `scatter`: what to add to an item's place in the tile, by its digit.
  __device__ static std::int64_t* shifts() {
    constexpr auto at = layout_of<Job>(Threads, Rows);
    return reinterpret_cast<std::int64_t*>(shared_memory() + at.shifts);
  }

  /// A tile that is not full spreads its items over all the warps.
  __device__ explicit tile(int count) : m_count(count) {
    const int rows = IsFull ? Rows : divided_up(count, Threads);
    m_first = own_warp() * rows * lanes + own_lane();
    m_own_rows = min(rows, (count - m_first + lanes - 1) >> 5);
    if constexpr (!IsFull) m_warp_rows = __shfl_sync(all_lanes, m_own_rows, 0);
  }

  __device__ __forceinline__ void load(arrays from) {
    from = from + m_first;
    for_rows<8>([&](int row) {
      if (holds(row)) m_keys[row] = from.keys[row * lanes];
    });
    if constexpr (Job::has_values) {
      for_rows<8>([&](int row) {
        if (holds(row)) m_values[row] = from.values[row * lanes];
      });
    }
  }

  __device__ __forceinline__ void store(arrays to) const {
    to = to + m_first;
    for_rows<8>([&](int row) {
      if (holds(row)) put(row, to, row * lanes);
    });
  }

  /// Gives the number of items with each of the thread's own digits.
  template <typename DigitOf>
  __device__ __forceinline__ per_digit count(DigitOf digit_of) {
    auto* const counters = counters_of(own_warp());
#pragma unroll
    for (int part = 0; part < digits / 4; part += lanes) {
      reinterpret_cast<uint4*>(counters)[part + own_lane()] = {};
    }
    __syncwarp();
    auto* const ignored = counters_of(warps);  // counting in it is cheaper than a branch
    for_rows<4>([&](int row) {
      const std::uint32_t digit = digit_of(m_keys[row]);
      m_digits[row / 4] =
          row % 4 == 0 ? digit : m_digits[row / 4] + (digit << row % 4 * digit_bits);
      atomicAdd(holds(row) ? counters + digit : ignored, 1);
    });
    __syncthreads();
    per_digit totals{};
    if (owns_digits()) {
#pragma unroll
      for (int warp = 0; warp < warps; ++warp) add(totals, own_counters(warp));
    }
    return totals;
  }

  /// Gives where each of the thread's own digits starts in the tile.
  __device__ __forceinline__ per_digit find_starts(const per_digit& totals) const {
    per_digit starts{};
    std::uint32_t own_total = 0;
#pragma unroll
    for (int digit = 0; digit < own_digits; ++digit) {
      starts.of[digit] = own_total;
      own_total += totals.of[digit];
    }
    const auto before = sum_before_own_thread(own_total);
    if (owns_digits()) {
#pragma unroll
      for (auto& start : starts.of) start += before;
      per_digit next = starts;
#pragma unroll
      for (int warp = 0; warp < warps; ++warp) {
        const per_digit counted = own_counters(warp);
        own_counters(warp) = next;
        add(next, counted);
      }
    }
    __syncthreads();
    return starts;
  }

  /// The block must meet before it reads what is placed.
  __device__ __forceinline__ void place() const {
    auto* const counters = counters_of(own_warp());
    const unsigned lower_lanes = (1U << own_lane()) - 1;
    for_rows<2>([&](int row) {
      // Lanes without an item come last in their warp, so whatever they count does no harm.
      const std::uint32_t digit = __byte_perm(m_digits[row / 4], 0, 0x4440 + row % 4);
      const unsigned same = lanes_with_same(digit);
      const std::uint32_t at = counters[digit] + __popc(same & lower_lanes);
      __syncwarp();
      atomicAdd(counters + digit, 1);
      __syncwarp();
      if (holds(row)) put(row, placed(), at);
    });
  }

  template <typename DigitOf>
  __device__ __forceinline__ void scatter(arrays to, DigitOf digit_of) const {
    const arrays from = placed() + own_thread();
    to = to + own_thread();
    const int end = IsFull ? Threads * Rows : m_count - own_thread();
#pragma unroll(IsFull ? Rows : 4)
    for (int at = 0; at < end; at += Threads) {
      const key moved = from.keys[at];
      const arrays shifted = to + shifts()[digit_of(moved)];
      shifted.keys[at] = moved;
      if constexpr (Job::has_values) shifted.values[at] = from.values[at];
    }
  }

 private:
  /// It goes past the warp's last row by less than `Group`, since rows between branches overlap.
  template <int Group, typename Work>
  __device__ __forceinline__ void for_rows(Work work) const {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (!IsFull && row % Group == 0 && row >= m_warp_rows) break;
      work(row);
    }
  }

  __device__ bool holds(int row) const { return IsFull || row < m_own_rows; }

  __device__ __forceinline__ void put(int row, arrays to, std::uint32_t at) const {
    to.keys[at] = m_keys[row];
    if constexpr (Job::has_values) to.values[at] = m_values[row];
  }

  __device__ static std::uint32_t* counters_of(int warp) {
    return reinterpret_cast<std::uint32_t*>(shared_memory()) + by_digit(warp);
  }
  __device__ static per_digit& own_counters(int warp) {
    return reinterpret_cast<per_digit*>(counters_of(warp))[own_thread()];
  }

  __device__ __forceinline__ static void add(per_digit& sum, const per_digit more) {
#pragma unroll
    for (int digit = 0; digit < own_digits; ++digit) sum.of[digit] += more.of[digit];
  }

  /// Of the threads that own digits.
  __device__ __forceinline__ static std::uint32_t sum_before_own_thread(std::uint32_t own) {
    constexpr int owning_warps = digits / own_digits / lanes;
    std::uint32_t sum = 0;
    if (owns_digits()) sum = sum_up_to_own_lane(own);
    if constexpr (owning_warps > 1) {
      __shared__ __align__(16) std::uint32_t warp_sums[warps];
      if (own_lane() == lanes - 1) warp_sums[own_warp()] = sum;
      __syncthreads();
#pragma unroll
      for (int warp = 0; warp + 1 < owning_warps; ++warp) {
        if (warp < own_warp()) sum += warp_sums[warp];
      }
    }
    return sum - own;
  }

  int m_count;
  int m_first;
  int m_warp_rows = Rows;
  int m_own_rows;
  key m_keys[Rows] = {};
  value m_values[Rows];
  std::uint32_t m_digits[divided_up(Rows, 4)];
};

/// Asks L2 for items that will be loaded soon.
template <int Threads, typename Key, typename Value>
__device__ __forceinline__ void prefetch(item_arrays<Key, Value> items, int count) {
  const auto fetch = [count](const auto* array) {
    constexpr int line = 128;
    const int bytes = count * int{sizeof(*array)};
#pragma unroll 1
    for (int at = own_thread() * line; at < bytes; at += Threads * line) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(reinterpret_cast<const char*>(array) + at));
    }
  };
  fetch(items.keys);
  if constexpr (bytes_of<Value> > 0) fetch(items.values);
}
}  // namespace photofinish::detail::sort
