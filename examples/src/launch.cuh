#pragma once

#include <cstddef>

namespace example {
constexpr unsigned block_threads = 256;

inline unsigned blocks_for(std::size_t count, std::size_t per_block = block_threads) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
}  // namespace example
