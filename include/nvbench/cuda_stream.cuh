#pragma once

#include <nvbench/device_info.cuh>

#include <cuda_runtime_api.h>

#include <optional>

namespace nvbench {
/// A stream that it owns or views. Those it creates are blocking streams, so work on the legacy
/// default stream is timed too.
struct cuda_stream {
  cuda_stream();
  /// On that device, or else the current one.
  explicit cuda_stream(std::optional<device_info> device);
  cuda_stream(cudaStream_t stream, bool owning) : m_stream(stream), m_owning(owning) {}
  cuda_stream(cuda_stream&& other) noexcept;
  cuda_stream& operator=(cuda_stream&& other) noexcept;
  ~cuda_stream();

  cudaStream_t get_stream() const { return m_stream; }
  operator cudaStream_t() const { return m_stream; }

 private:
  cudaStream_t m_stream = nullptr;
  bool m_owning = false;
};

inline cuda_stream make_cuda_stream_view(cudaStream_t stream) { return {stream, false}; }
}  // namespace nvbench
