#include "common.hpp"
#include "kernels.hpp"
#include "launch.cuh"

namespace example {
namespace {
__global__ void series_kernel(const float* in, float* out, std::size_t count) {
  const auto i = thread_index();
  if (i >= count) return;
  const float x = in[i];
  float total = 0;
#pragma unroll 32
  for (int term = 0; term < series_terms; ++term) total = fmaf(total, x, 1);
  out[i] = total;
}
}  // namespace

void series(const float* in, float* out, std::size_t count, cudaStream_t stream) {
  series_kernel<<<blocks_for(count), block_threads, 0, stream>>>(in, out, count);
}
}  // namespace example
