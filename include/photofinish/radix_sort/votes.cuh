// Finds the lanes of a warp that hold the same digit.
#pragma once
#include <photofinish/radix_sort/key_order.cuh>

namespace photofinish::detail::sort {
__device__ __forceinline__ unsigned lanes_with_same_bit(std::uint32_t digit, int bit) {
  // The vote is inverted as `-x - 1`, on the multiplier, which is idle while the logic unit is
  // busy. The compiler would move it back if it knew this number.
  const int minus_one = -static_cast<int>(blockDim.y);
  unsigned same;
  asm volatile(
      "{ .reg .pred is_set;"
      "  and.b32 %0, %1, %2;"
      "  setp.ne.u32 is_set, %0, 0;"
      "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;"
      "  @!is_set mad.lo.s32 %0, %0, %3, %3; }"
      : "=&r"(same)
      : "r"(digit), "r"(1U << bit), "r"(minus_one));
  return same;
}

/// One instruction, where the compiler would make two.
__device__ __forceinline__ unsigned common_to(unsigned first, unsigned second, unsigned third) {
  unsigned common;
  asm("lop3.b32 %0, %1, %2, %3, 0x80;" : "=r"(common) : "r"(first), "r"(second), "r"(third));
  return common;
}

/// Eight votes take a fixed time, whereas `__match_any_sync` is slow if many digits differ.
__device__ __forceinline__ unsigned lanes_with_same(std::uint32_t digit) {
  unsigned same = lanes_with_same_bit(digit, 0);
#pragma unroll
  for (int bit = 1; bit + 1 < digit_bits; bit += 2) {
    const unsigned lower = lanes_with_same_bit(digit, bit);
    same = common_to(same, lower, lanes_with_same_bit(digit, bit + 1));
  }
  return same & lanes_with_same_bit(digit, digit_bits - 1);
}
}  // namespace photofinish::detail::sort
