#pragma once

#include "device/timed_stream.hpp"

#include <nvbench/detail/launcher.cuh>

#include <cstdint>
#include <functional>
#include <optional>

namespace photofinish::harness {
/// Seconds since some fixed moment.
using clock_function = std::function<double()>;

struct sample {
  double cpu = 0;
  std::optional<double> gpu;

  /// The time that counts.
  double seconds() const { return gpu.value_or(cpu); }
};

/// Runs a launcher and times its region.
class sampler : private nvbench::detail::region_timer {
 public:
  sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
          clock_function clock);
  virtual ~sampler() = default;

  virtual sample warm_up() = 0;
  virtual sample take() = 0;
  double now() const { return m_clock(); }

 protected:
  /// @throws std::runtime_error unless the launcher starts and stops the timer once each.
  void run_timed();
  void run_untimed();

 private:
  enum class phase { before, inside, after };

  void start() final;
  void stop() final;
  virtual void enter_region() = 0;
  virtual void leave_region() = 0;

  nvbench::detail::launcher_ref m_launcher;
  nvbench::launch m_launch;
  clock_function m_clock;
  phase m_phase = phase::before;
};

class cpu_sampler final : public sampler {
 public:
  using sampler::sampler;

  sample warm_up() override { return take(); }
  sample take() override;

 private:
  void enter_region() override { m_started = now(); }
  void leave_region() override { m_seconds = now() - m_started; }

  double m_started = 0;
  double m_seconds = 0;
};

struct blocking {
  bool enabled = true;
  double timeout = 30;  // negative for no limit
};

/// Takes cold samples: L2 is evicted, and the stream is held until all the work is queued, which
/// keeps launch latency out of the GPU time.
class gpu_sampler final : public sampler {
 public:
  gpu_sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
              clock_function clock, device::timed_stream& timer, blocking blocker);

  sample warm_up() override;
  sample take() override;

  /// The GPU seconds of that many launches back to back, with a warm cache.
  double take_batch(std::int64_t launches);

  /// The launcher waits for the GPU without saying so, and is now measured as if tagged `sync`.
  bool found_hidden_sync() const { return m_found_hidden_sync; }

 private:
  void enter_region() override;
  void leave_region() override;
  /// Nothing if the hold ran out before the work was queued.
  std::optional<sample> take_held();
  sample take_one(bool held);
  double hold_limit() const;

  device::timed_stream* m_timer;
  blocking m_blocker;
  bool m_holding = false;
  bool m_found_hidden_sync = false;
  double m_usual_seconds = 0;
  double m_started = 0;
  sample m_latest;
};
}  // namespace photofinish::harness
