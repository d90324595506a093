#pragma once

#include "device/cupti.hpp"
#include "device/runtime.hpp"
#include "device/timed_stream.hpp"
#include "device/timing_kernels.hpp"

#include <cstddef>

namespace photofinish::device {
/// The real timed stream, for the device that is current when it is made. One serves every state
/// on that device, since its allocations cost more than a small state's samples.
class stream_timer final : public timed_stream {
 public:
  stream_timer();

  /// Whether its device, which is current, was reset under it. It must then not even be destroyed.
  bool is_stale() const { return m_context != current_context_id(); }

  /// Also forgets CUDA errors that the benchmark's set-up has already dealt with.
  void attach(cudaStream_t stream);

  /// While there is a trace, `elapsed` is its busy time since the last eviction.
  void read_from(work_trace* trace) { m_trace = trace; }

  void evict_l2() override;
  void synchronize() override;
  void hold(double timeout) override;
  void release() noexcept override;
  bool hold_timed_out() const override;
  void mark_start() override;
  void mark_stop() override;
  double elapsed() const override;
  void probe_clock_before() override;
  void probe_clock_after() override;
  std::optional<double> sm_clock() const override;
  double wait_for_all_streams(double limit) override;

 private:
  struct mailbox {
    gate barrier;
    alignas(128) clock_reading before;
    clock_reading after;
  };

  mailbox& shared() const { return *static_cast<mailbox*>(m_mailbox.get()); }
  gate* barrier() const { return &shared().barrier; }

  cudaStream_t m_stream = nullptr;
  std::size_t m_l2_bytes;
  device_memory m_l2_filler;
  mapped_memory m_mailbox;
  event m_start;
  event m_stop;
  event m_all_streams;
  unsigned long long m_context = current_context_id();
  work_trace* m_trace = nullptr;
};
}  // namespace photofinish::device
