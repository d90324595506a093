// How a tile learns how many items with each digit the tiles before it hold.
#pragma once
#include <photofinish/radix_sort/key_order.cuh>

namespace photofinish::detail::sort {
/// A word for each tile and digit holds a count, whether that includes all earlier tiles, and the
/// number of the launch that wrote it. The number saves clearing the words between launches: each
/// is rewritten at least by every second launch, so that two bits tell a stale one.
class look_back {
 public:
  static constexpr int count_bits = 29;

  /// Launches are numbered from 1, and the words are 0 before the first.
  __device__ look_back(std::uint32_t* words, int launch, int tile, int digit)
      : m_own(words + by_digit(tile) + digit),
        m_tile(tile),
        m_stamp(static_cast<std::uint32_t>(launch) << (count_bits + 1)) {}

  __device__ void announce(std::uint32_t count) const { write(count); }

  /// Waits only for tiles with lower numbers, whose blocks have started.
  template <int Window>
  __device__ __forceinline__ std::uint32_t count_before(std::uint32_t own_count) const {
    std::uint32_t sum = 0;
    const std::uint32_t* nearest = m_own - digits;
    for (int left = m_tile; left > 0; left -= Window, nearest -= by_digit(Window)) {
      std::uint32_t words[Window];
#pragma unroll
      for (int back = 0; back < Window; ++back) {
        words[back] = back < left ? read(nearest - by_digit(back)) : inclusive;
      }
#pragma unroll
      for (int back = 0; back < Window; ++back) {
        while (words[back] >= 2 * inclusive) words[back] = read(nearest - by_digit(back));
        sum += words[back];
        if (words[back] >= inclusive) {
          left = 0;
          break;
        }
      }
    }
    sum %= inclusive;
    write((sum + own_count) | inclusive);
    return sum;
  }

 private:
  static constexpr std::uint32_t inclusive = 1U << count_bits;

  __device__ void write(std::uint32_t word) const {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(m_own), "r"(word | m_stamp));
  }

  /// The top two bits are clear if this launch wrote it.
  __device__ std::uint32_t read(const std::uint32_t* address) const {
    std::uint32_t word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address));
    return word ^ m_stamp;
  }

  std::uint32_t* m_own;
  int m_tile;
  std::uint32_t m_stamp;
};
}  // namespace photofinish::detail::sort
