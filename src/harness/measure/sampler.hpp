#pragma once

#include "device/timed_stream.hpp"

#include <nvbench/detail/launcher.cuh>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace photofinish::harness {
/// Seconds since some fixed moment.
using clock_function = std::function<double()>;

struct sample {
  double cpu = 0;
  std::optional<double> gpu;
  std::optional<double> sm_clock;  // Hz

  /// The time that counts.
  double seconds() const { return gpu.value_or(cpu); }
};

/// For a launch that is not timed.
struct ignored_timer final : nvbench::detail::region_timer {
  void start() override {}
  void stop() override {}
};

/// Runs a launcher and times its region.
class sampler : private nvbench::detail::region_timer {
 public:
  sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
          clock_function clock);
  virtual ~sampler() = default;

  virtual sample warm_up() = 0;
  virtual sample take() = 0;
  virtual std::string timer_name() const = 0;
  /// The launcher waits for the GPU without saying so, and is now measured as if tagged `sync`.
  virtual bool found_hidden_sync() const { return false; }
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
  std::string timer_name() const override { return "cpu"; }

 private:
  void enter_region() override { m_started = now(); }
  void leave_region() override { m_seconds = now() - m_started; }

  double m_started = 0;
  double m_seconds = 0;
};

struct gpu_sampling {
  bool holds = true;
  double hold_timeout = 30;  // negative for no limit
  bool probes_clock = false;
  std::string timer = "events";
  int launches = 1;  // how many the launcher stands for; times are per launch
  /// Called around each timed region, while the stream is idle.
  std::function<void()> before_region;
  std::function<void()> after_region;
};

/// Takes cold samples: L2 is evicted, and the stream is held until all the work is queued, which
/// keeps launch latency out of the GPU time.
class gpu_sampler final : public sampler {
 public:
  gpu_sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
              clock_function clock, device::timed_stream& timer, gpu_sampling how);

  sample warm_up() override;
  sample take() override;
  std::string timer_name() const override { return m_how.timer; }

  /// The GPU seconds of that many launches back to back, with a warm cache.
  double take_batch(std::int64_t launches);

  bool found_hidden_sync() const override { return m_found_hidden_sync; }

  /// Sample after sample, another stream was still working when the timed one had finished.
  bool found_escaped_work() const { return m_escapes >= escapes_to_be_sure; }

 private:
  static constexpr int escapes_to_be_sure = 3;

  void enter_region() override;
  void leave_region() override;
  /// Nothing if the hold ran out before the work was queued.
  std::optional<sample> take_held();
  sample take_one(bool held);
  double hold_limit() const;
  void watch_other_streams();

  device::timed_stream* m_timer;
  gpu_sampling m_how;
  bool m_holding = false;
  bool m_found_hidden_sync = false;
  bool m_watches_other_streams = true;
  int m_escapes = 0;
  double m_usual_seconds = 0;
  double m_started = 0;
  sample m_latest;
};
}  // namespace photofinish::harness
