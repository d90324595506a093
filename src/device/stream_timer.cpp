#include "device/stream_timer.hpp"

namespace photofinish::device {
stream_timer::stream_timer()
    : m_l2_bytes(static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize, current_device()))),
      m_l2_filler(allocate(m_l2_bytes)),
      m_gate(allocate_mapped(sizeof(gate))),
      m_start(create_event()),
      m_stop(create_event()) {}

void stream_timer::attach(cudaStream_t stream) {
  m_stream = stream;
  cudaGetLastError();
}

void stream_timer::evict_l2() {
  check(cudaMemsetAsync(m_l2_filler.get(), 0, m_l2_bytes, m_stream), "evicting the L2 cache");
}

void stream_timer::synchronize() {
  // A kernel that never launched would otherwise be timed as a very fast one.
  check(cudaGetLastError(), "launching the benchmark's work");
  check(cudaStreamSynchronize(m_stream), "running the benchmark's work");
}

void stream_timer::hold(double timeout) {
  barrier()->open = 0;
  barrier()->timed_out = 0;
  check(launch_blocking_kernel(m_stream, barrier(), timeout), "launching the blocking kernel");
}

void stream_timer::release() noexcept { barrier()->open = 1; }

bool stream_timer::hold_timed_out() const { return barrier()->timed_out != 0; }

void stream_timer::mark_start() {
  check(cudaEventRecord(m_start.get(), m_stream), "recording the start event");
}

void stream_timer::mark_stop() {
  check(cudaEventRecord(m_stop.get(), m_stream), "recording the stop event");
}

double stream_timer::elapsed() const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, m_start.get(), m_stop.get()), "reading the events");
  return static_cast<double>(milliseconds) / 1e3;
}
}  // namespace photofinish::device
