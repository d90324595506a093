#include "kernels.hpp"
#include "launch.cuh"

namespace example {
namespace {
constexpr unsigned tile = 32;
constexpr unsigned rows_per_step = block_threads / tile;

__global__ void transpose_kernel(const float* in, float* out, std::size_t rows,
                                 std::size_t columns) {
  const std::size_t top = std::size_t{blockIdx.y} * tile;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  for (unsigned y = threadIdx.y; y < tile; y += rows_per_step) {
    const auto row = top + y;
    const auto column = left + threadIdx.x;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
  }
}
}  // namespace

void transpose(const float* in, float* out, int rows, int columns, cudaStream_t stream) {
  const dim3 grid(blocks_for(columns, tile), blocks_for(rows, tile));
  transpose_kernel<<<grid, dim3(tile, rows_per_step), 0, stream>>>(in, out, rows, columns);
}
}  // namespace example
