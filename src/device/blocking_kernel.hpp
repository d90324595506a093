#pragma once

#include <cuda_runtime_api.h>

namespace photofinish::device {
/// Lives in mapped host memory.
struct gate {
  volatile int open;
  volatile int timed_out;
};

/// Queues a kernel that spins until the host opens the gate, or for `timeout` seconds at most.
/// A negative timeout means no limit.
cudaError_t launch_blocking_kernel(cudaStream_t stream, gate* barrier, double timeout);

/// The PTX version of that kernel on the current device (900 for 9.0), or -1 if it cannot run.
int blocking_kernel_ptx_version();
}  // namespace photofinish::device
