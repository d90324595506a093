#include "common.hpp"
#include "kernels.hpp"
#include "launch.cuh"

namespace example {
namespace {
__global__ void fill_kernel(float* out, std::size_t count) {
  if (const auto i = thread_index(); i < count) out[i] = test_value(i);
}

/// Each thread moves four values at once, and the last one whatever is left.
__global__ void copy_kernel(const float* in, float* out, std::size_t count) {
  const auto first = 4 * thread_index();
  if (first + 4 <= count) {
    *reinterpret_cast<float4*>(out + first) = *reinterpret_cast<const float4*>(in + first);
  } else {
    for (auto i = first; i < count; ++i) out[i] = in[i];
  }
}

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t count) {
  if (const auto i = thread_index(); i < count) y[i] = a * x[i] + y[i];
}
}  // namespace

void fill_with_test_values(float* out, std::size_t count, cudaStream_t stream) {
  fill_kernel<<<blocks_for(count), block_threads, 0, stream>>>(out, count);
}

void copy(const float* in, float* out, std::size_t count, cudaStream_t stream) {
  copy_kernel<<<blocks_for((count + 3) / 4), block_threads, 0, stream>>>(in, out, count);
}

void saxpy(float a, const float* x, float* y, std::size_t count, cudaStream_t stream) {
  saxpy_kernel<<<blocks_for(count), block_threads, 0, stream>>>(a, x, y, count);
}
}  // namespace example
