#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

// Kernels for examples and tests; any grid size works. Unlike the other headers, this needs nvcc.
namespace nvbench {
namespace detail {
__device__ inline std::uint64_t nanoseconds_on_gpu() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

template <typename Visit>
__device__ void for_this_threads_indices(std::size_t count, Visit visit) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
    visit(i);
  }
}
}  // namespace detail

/// Every thread spins for that long.
[[maybe_unused]] static __global__ void sleep_kernel(double seconds) {
  const auto start = detail::nanoseconds_on_gpu();
  const auto wait = static_cast<std::int64_t>(seconds * 1e9);
  while (static_cast<std::int64_t>(detail::nanoseconds_on_gpu() - start) < wait) {
  }
}

template <typename T, typename U>
__global__ void copy_kernel(const T* in, U* out, std::size_t count) {
  detail::for_this_threads_indices(count, [=](std::size_t i) { out[i] = static_cast<U>(in[i]); });
}

template <typename T, typename U>
__global__ void mod2_kernel(const T* in, U* out, std::size_t count) {
  detail::for_this_threads_indices(count,
                                   [=](std::size_t i) { out[i] = static_cast<U>(in[i] % 2); });
}
}  // namespace nvbench
