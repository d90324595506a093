// Data that can be computed from its place, so that a check needs no second copy of it.
#pragma once
#include "measure.hpp"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstdint>

namespace photofinish::bench {
/// The finaliser of SplitMix64.
__host__ __device__ inline std::uint64_t scrambled(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

template <typename Work>
void for_each_index(std::int64_t count, Work work) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<std::int64_t>(0), count, work);
}

template <typename Test>
bool holds_for_each_index(std::int64_t count, Test test) {
  const auto flag = pooled_bytes(1);
  throw_if_failed(cudaDeviceSynchronize());
  throw_if_failed(cudaMemset(flag.data(), 1, 1));
  for_each_index(count, [test, holds = flag.data()] __device__(std::int64_t index) {
    if (!test(index)) *holds = 0;
  });
  char holds = 0;
  throw_if_failed(cudaMemcpy(&holds, flag.data(), 1, cudaMemcpyDeviceToHost));
  return holds != 0;
}

/// Byte `index` of what `patterned_bytes` gives.
__device__ inline char pattern_at(std::int64_t index) {
  return static_cast<char>(scrambled(index / 8) >> (index % 8 * 8));
}

device_buffer<char> patterned_bytes(std::int64_t bytes);

/// Memory in which an earlier state's right output cannot pass for this one's.
device_buffer<char> spoiled_bytes(std::int64_t bytes);
}  // namespace photofinish::bench
