#pragma once
#include <photofinish/primitives/launch.cuh>

namespace photofinish::detail {
__device__ inline int own_lane() { return static_cast<int>(threadIdx.x % lanes); }
__device__ inline int own_warp() { return static_cast<int>(threadIdx.x / lanes); }
__device__ inline int own_thread() { return static_cast<int>(threadIdx.x); }

__device__ inline unsigned or_of_lanes(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(all_lanes, bits);
#else
  for (int step = 1; step < lanes; step *= 2) bits |= __shfl_xor_sync(all_lanes, bits, step);
  return bits;
#endif
}

template <typename Integer>
__device__ Integer sum_up_to_own_lane(Integer value) {
#pragma unroll
  for (int step = 1; step < lanes; step *= 2) {
    const auto below = __shfl_up_sync(all_lanes, value, step);
    if (own_lane() >= step) value += below;
  }
  return value;
}
}  // namespace photofinish::detail
