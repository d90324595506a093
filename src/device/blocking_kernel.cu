#include "device/blocking_kernel.hpp"

#include <cstdint>

namespace photofinish::device {
namespace {
__device__ std::uint64_t nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void wait_at_gate(gate* barrier, std::uint64_t limit) {
  const std::uint64_t start = nanoseconds();
  while (barrier->open == 0) {
    if (nanoseconds() - start > limit) {
      barrier->timed_out = 1;
      return;
    }
  }
}
}  // namespace

cudaError_t launch_blocking_kernel(cudaStream_t stream, gate* barrier, double timeout) {
  const auto limit = timeout < 0 ? UINT64_MAX : static_cast<std::uint64_t>(timeout * 1e9);
  wait_at_gate<<<1, 1, 0, stream>>>(barrier, limit);
  return cudaGetLastError();
}

int blocking_kernel_ptx_version() {
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, wait_at_gate) == cudaSuccess) {
    return attributes.ptxVersion * 10;
  }
  cudaGetLastError();
  return -1;
}
}  // namespace photofinish::device
