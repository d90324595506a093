// Finds the lanes of a warp that hold the same digit.
#pragma once
#include <photofinish/radix_sort/key_order.cuh>

namespace photofinish::detail::sort {
__device__ __forceinline__ unsigned lanes_with_same_bit(std::uint32_t digit, int bit) {
  // A 1 that ptxas does not know. With a constant mask it tests seven bits in one instruction,
  // which takes every predicate, and then fails to compile some kernels ("register count of 7").
  const unsigned one = blockDim.y;
  const bool is_set = (digit & one << bit) != 0;
  const unsigned with_bit = __ballot_sync(all_lanes, is_set);
  // Inverted on the multiplier, which is idle while the logic unit is busy.
  unsigned inverted;
  asm("mad.lo.u32 %0, %1, %2, %2;" : "=r"(inverted) : "r"(with_bit), "r"(0 - one));
  return is_set ? with_bit : inverted;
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
