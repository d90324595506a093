#pragma once

#include "device/blocking_kernel.hpp"
#include "device/runtime.hpp"
#include "device/timed_stream.hpp"

#include <cstddef>

namespace photofinish::device {
/// The real timed stream, for the device that is current when it is made. One serves every state
/// on that device, since its allocations cost more than a small state's samples.
class stream_timer final : public timed_stream {
 public:
  stream_timer();

  /// Also forgets CUDA errors that the benchmark's set-up has already dealt with.
  void attach(cudaStream_t stream);

  void evict_l2() override;
  void synchronize() override;
  void hold(double timeout) override;
  void release() noexcept override;
  bool hold_timed_out() const override;
  void mark_start() override;
  void mark_stop() override;
  double elapsed() const override;

 private:
  gate* barrier() const { return static_cast<gate*>(m_gate.get()); }

  cudaStream_t m_stream = nullptr;
  std::size_t m_l2_bytes;
  device_memory m_l2_filler;
  mapped_memory m_gate;
  event m_start;
  event m_stop;
};
}  // namespace photofinish::device
