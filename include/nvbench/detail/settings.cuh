#pragma once

#include <nvbench/stopping_criterion.cuh>
#include <nvbench/types.cuh>

#include <string>

namespace nvbench::detail {
/// How a state is measured. Times are seconds, and a negative one turns its limit off.
struct settings {
  settings();

  int64_t min_samples = 10;
  int64_t cold_warmup_runs = 1;
  float64_t cold_max_warmup_walltime = -1;
  float64_t batch_target_time = 0.5;
  float64_t skip_time = -1;
  float64_t timeout = 15;
  float64_t deadline = 600;
  float32_t throttle_threshold = 0.75F;
  float32_t throttle_recovery_delay = 0.05F;
  std::string timer = "events";
  bool run_once = false;
  bool skip_batched = false;
  bool disable_blocking_kernel = false;
  std::string criterion;
  criterion_params criterion_parameters;
  bool criterion_was_chosen = false;
  bool batch_target_time_was_chosen = false;

  void choose_criterion(const std::string& name);
  /// Unless a criterion was chosen, chooses the one that has this parameter.
  void imply_criterion(const std::string& parameter);
  void choose_timer(const std::string& name);
  void choose_batch_target_time(float64_t seconds);
};

/// The properties that benchmarks and states share. Setters return `Result`: the benchmark, for
/// chaining, or void.
template <typename Result>
struct has_settings {
  Result set_min_samples(int64_t count) { return assign(m_settings.min_samples, count); }
  int64_t get_min_samples() const { return m_settings.min_samples; }

  Result set_cold_warmup_runs(int64_t count) {
    return assign(m_settings.cold_warmup_runs, count < 1 ? int64_t{1} : count);
  }
  int64_t get_cold_warmup_runs() const { return m_settings.cold_warmup_runs; }

  Result set_cold_max_warmup_walltime(float64_t seconds) {
    return assign(m_settings.cold_max_warmup_walltime, seconds);
  }
  float64_t get_cold_max_warmup_walltime() const { return m_settings.cold_max_warmup_walltime; }

  /// Until it is set, the default criterion runs a shorter batch than this.
  /// @throws std::invalid_argument unless it is finite and positive.
  Result set_batch_target_time(float64_t seconds) {
    m_settings.choose_batch_target_time(seconds);
    return static_cast<Result>(*this);
  }
  float64_t get_batch_target_time() const { return m_settings.batch_target_time; }

  /// A state whose warm-up is shorter than this is skipped.
  Result set_skip_time(float64_t seconds) { return assign(m_settings.skip_time, seconds); }
  float64_t get_skip_time() const { return m_settings.skip_time; }

  /// The wall time after which a measurement settles for the samples it has.
  Result set_timeout(float64_t seconds) { return assign(m_settings.timeout, seconds); }
  float64_t get_timeout() const { return m_settings.timeout; }

  /// A state that goes this long without a launch or an end counts as hung, and fails.
  float64_t get_deadline() const { return m_settings.deadline; }

  /// A sample taken below this share of the default SM clock is retried; 0 keeps them all.
  Result set_throttle_threshold(float32_t ratio) {
    return assign(m_settings.throttle_threshold, ratio);
  }
  float32_t get_throttle_threshold() const { return m_settings.throttle_threshold; }

  Result set_throttle_recovery_delay(float32_t seconds) {
    return assign(m_settings.throttle_recovery_delay, seconds);
  }
  float32_t get_throttle_recovery_delay() const { return m_settings.throttle_recovery_delay; }

  /// What times the GPU: "events", "cupti" (the kernels alone) or "graph" (replays of a graph).
  /// @throws std::runtime_error for another name.
  Result set_timer(const std::string& name) {
    m_settings.choose_timer(name);
    return static_cast<Result>(*this);
  }
  const std::string& get_timer() const { return m_settings.timer; }

  Result set_run_once(bool enabled) { return assign(m_settings.run_once, enabled); }
  bool get_run_once() const { return m_settings.run_once; }

  Result set_skip_batched(bool enabled) { return assign(m_settings.skip_batched, enabled); }
  bool get_skip_batched() const { return m_settings.skip_batched; }

  Result set_disable_blocking_kernel(bool disabled) {
    return assign(m_settings.disable_blocking_kernel, disabled);
  }
  bool get_disable_blocking_kernel() const { return m_settings.disable_blocking_kernel; }

  /// Resets the criterion's parameters.
  /// @throws std::runtime_error if no criterion has that name.
  Result set_stopping_criterion(const std::string& name) {
    m_settings.choose_criterion(name);
    return static_cast<Result>(*this);
  }
  const std::string& get_stopping_criterion() const { return m_settings.criterion; }
  const criterion_params& get_criterion_params() const { return m_settings.criterion_parameters; }

  /// For the harness.
  const settings& get_settings() const { return m_settings; }
  settings& get_settings() { return m_settings; }

 protected:
  template <typename T>
  Result assign(T& setting, T value) {
    setting = value;
    return static_cast<Result>(*this);
  }

  settings m_settings;
};
}  // namespace nvbench::detail
