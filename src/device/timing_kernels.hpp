#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

/// The harness's own kernels. Their arguments live in mapped host memory.
namespace photofinish::device {
/// Part of the names of the two that surround timed work, by which a trace leaves them out.
inline constexpr const char* bracketing_kernel_mark = "photofinish_bracket";

struct gate {
  volatile int open;
  volatile int timed_out;
};

struct clock_reading {
  std::uint64_t nanoseconds;
  std::uint64_t cycles;
  unsigned sm;
};

/// Queues a kernel that spins until the host opens the gate, or for `timeout` seconds at most.
/// A negative timeout means no limit.
cudaError_t launch_blocking_kernel(cudaStream_t stream, gate* barrier, double timeout);

cudaError_t launch_clock_probe(cudaStream_t stream, clock_reading* reading);
cudaError_t launch_empty_kernel(cudaStream_t stream);

/// Loading a kernel lazily waits for the GPU, which must not happen while a stream is held.
cudaError_t load_timing_kernels();

/// Their PTX version on the current device (900 for 9.0), or -1 if they cannot run.
int timing_kernels_ptx_version();
}  // namespace photofinish::device
