#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace nvbench::detail {
/// Clears the last CUDA error, and throws std::runtime_error naming this one and its place.
[[noreturn]] void throw_cuda_error(cudaError_t error, const char* call, const char* file, int line);
[[noreturn]] void exit_on_cuda_error(cudaError_t error, const char* call, const char* file,
                                     int line);
void check_driver_call(CUresult result, const char* call, const char* file, int line);
}  // namespace nvbench::detail

#define NVBENCH_DETAIL_CHECK(call, text, on_error)                          \
  do {                                                                      \
    const cudaError_t nvbench_error = (call);                               \
    if (nvbench_error != cudaSuccess) {                                     \
      ::nvbench::detail::on_error(nvbench_error, text, __FILE__, __LINE__); \
    }                                                                       \
  } while (false)

/// Throws std::runtime_error if a CUDA runtime call fails.
#define NVBENCH_CUDA_CALL(call) NVBENCH_DETAIL_CHECK(call, #call, throw_cuda_error)

/// Prints the error and exits with status 1 instead.
#define NVBENCH_CUDA_CALL_NOEXCEPT(call) NVBENCH_DETAIL_CHECK(call, #call, exit_on_cuda_error)

/// Throws std::runtime_error if a CUDA driver call fails.
#define NVBENCH_DRIVER_API_CALL(call) \
  ::nvbench::detail::check_driver_call((call), #call, __FILE__, __LINE__)
