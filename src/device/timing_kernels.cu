#include "device/timing_kernels.hpp"

namespace photofinish::device {
namespace {
__device__ std::uint64_t nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void photofinish_bracket_gate(gate* barrier, std::uint64_t limit) {
  const std::uint64_t start = nanoseconds();
  while (barrier->open == 0) {
    if (nanoseconds() - start > limit) {
      barrier->timed_out = 1;
      return;
    }
  }
}

__global__ void photofinish_bracket_clock(clock_reading* reading) {
  clock_reading now{nanoseconds(), static_cast<std::uint64_t>(clock64()), 0};
  asm volatile("mov.u32 %0, %%smid;" : "=r"(now.sm));
  *reading = now;
}

__global__ void empty_kernel() {}
}  // namespace

cudaError_t launch_blocking_kernel(cudaStream_t stream, gate* barrier, double timeout) {
  const auto limit = timeout < 0 ? UINT64_MAX : static_cast<std::uint64_t>(timeout * 1e9);
  photofinish_bracket_gate<<<1, 1, 0, stream>>>(barrier, limit);
  return cudaGetLastError();
}

cudaError_t launch_clock_probe(cudaStream_t stream, clock_reading* reading) {
  photofinish_bracket_clock<<<1, 1, 0, stream>>>(reading);
  return cudaGetLastError();
}

cudaError_t launch_empty_kernel(cudaStream_t stream) {
  empty_kernel<<<1, 1, 0, stream>>>();
  return cudaGetLastError();
}

cudaError_t load_timing_kernels() {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, photofinish_bracket_gate);
  cudaFuncGetAttributes(&attributes, photofinish_bracket_clock);
  cudaFuncGetAttributes(&attributes, empty_kernel);
  return cudaGetLastError();
}

int timing_kernels_ptx_version() {
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, empty_kernel) == cudaSuccess) {
    return attributes.ptxVersion * 10;
  }
  cudaGetLastError();
  return -1;
}
}  // namespace photofinish::device
