#pragma once

#include <nvbench/types.cuh>

#include <cuda_runtime_api.h>

namespace nvbench {
/// A stopwatch made of two CUDA events, on the device that is current when it is made.
struct cuda_timer {
  cuda_timer();
  cuda_timer(cuda_timer&& other) noexcept;
  cuda_timer& operator=(cuda_timer&& other) noexcept;
  ~cuda_timer();

  void start(cudaStream_t stream);
  void stop(cudaStream_t stream);
  /// Whether the stream has reached `stop`.
  bool ready() const;
  /// In seconds. Waits until it is ready.
  float64_t get_duration() const;

 private:
  cudaEvent_t m_start = nullptr;
  cudaEvent_t m_stop = nullptr;
};
}  // namespace nvbench
