#include "device/stream_timer.hpp"

#include "support/wait.hpp"

namespace photofinish::device {
stream_timer::stream_timer()
    : m_l2_bytes(static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize, current_device()))),
      m_l2_filler(allocate(m_l2_bytes)),
      m_mailbox(allocate_mapped(sizeof(mailbox))),
      m_start(create_event()),
      m_stop(create_event()),
      m_all_streams(create_event()) {
  check(load_timing_kernels(), "loading the harness's kernels");
}

void stream_timer::attach(cudaStream_t stream) {
  m_stream = stream;
  cudaGetLastError();
}

void stream_timer::evict_l2() {
  check(cudaMemsetAsync(m_l2_filler.get(), 0, m_l2_bytes, m_stream), "evicting the L2 cache");
  if (m_trace == nullptr) return;
  synchronize();
  m_trace->take_busy_seconds();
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
  if (m_trace != nullptr) return m_trace->take_busy_seconds();
  return seconds_between(m_start.get(), m_stop.get());
}

void stream_timer::probe_clock_before() {
  check(launch_clock_probe(m_stream, &shared().before), "launching the clock probe");
}

void stream_timer::probe_clock_after() {
  check(launch_clock_probe(m_stream, &shared().after), "launching the benchmark's work");
}

std::optional<double> stream_timer::sm_clock() const {
  const auto& [gate, before, after] = shared();
  // Each SM counts its own cycles.
  if (before.sm != after.sm || after.nanoseconds <= before.nanoseconds) return std::nullopt;
  return 1e9 * static_cast<double>(after.cycles - before.cycles) /
         static_cast<double>(after.nanoseconds - before.nanoseconds);
}

double stream_timer::wait_for_all_streams(double limit) {
  // Not cudaDeviceSynchronize, which would wait for ever on a kernel that outlives `exec`.
  if (!record_on_all_streams(m_all_streams.get())) return 0;
  const double started = now();
  while (cudaEventQuery(m_all_streams.get()) == cudaErrorNotReady && now() - started < limit) {
  }
  return now() - started;
}
}  // namespace photofinish::device
