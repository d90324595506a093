#include "kernels.hpp"
#include "launch.cuh"

namespace example {
namespace {
constexpr std::size_t items_per_thread = 16;
constexpr std::size_t items_per_block = items_per_thread * block_threads;
constexpr unsigned warp_threads = 32;

template <typename Visit>
__device__ void for_own_items(const float* in, std::size_t count, Visit visit) {
  const std::size_t first = blockIdx.x * items_per_block + threadIdx.x;
  for (std::size_t item = 0; item < items_per_thread; ++item) {
    if (const auto i = first + item * block_threads; i < count) visit(in[i]);
  }
}

__global__ void sum_kernel(const float* in, double* total, std::size_t count) {
  __shared__ float warp_sums[block_threads / warp_threads];
  float own = 0;
  for_own_items(in, count, [&](float value) { own += value; });
  for (unsigned step = warp_threads / 2; step > 0; step /= 2) {
    own += __shfl_down_sync(~0U, own, step);
  }
  if (threadIdx.x % warp_threads == 0) warp_sums[threadIdx.x / warp_threads] = own;
  __syncthreads();
  if (threadIdx.x != 0) return;
  double block_sum = 0;
  for (const float part : warp_sums) block_sum += part;
  atomicAdd(total, block_sum);
}

__global__ void histogram_kernel(const float* in, unsigned* bins, std::size_t count) {
  static_assert(histogram_bins == block_threads, "each thread looks after one bin");
  __shared__ unsigned block_bins[histogram_bins];
  block_bins[threadIdx.x] = 0;
  __syncthreads();
  for_own_items(in, count, [&](float value) {
    atomicAdd(&block_bins[static_cast<int>(value * histogram_bins)], 1U);
  });
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}
}  // namespace

void sum(const float* in, double* total, std::size_t count, cudaStream_t stream) {
  cudaMemsetAsync(total, 0, sizeof(double), stream);
  sum_kernel<<<blocks_for(count, items_per_block), block_threads, 0, stream>>>(in, total, count);
}

void histogram(const float* in, unsigned* bins, std::size_t count, cudaStream_t stream) {
  cudaMemsetAsync(bins, 0, histogram_bins * sizeof(unsigned), stream);
  const auto blocks = blocks_for(count, items_per_block);
  histogram_kernel<<<blocks, block_threads, 0, stream>>>(in, bins, count);
}
}  // namespace example
