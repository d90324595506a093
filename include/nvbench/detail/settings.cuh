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
  bool run_once = false;
  bool skip_batched = false;
  bool disable_blocking_kernel = false;
  std::string criterion;
  criterion_params criterion_parameters;

  void choose_criterion(const std::string& name);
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

  const settings& get_settings() const { return m_settings; }

 protected:
  template <typename T>
  Result assign(T& setting, T value) {
    setting = value;
    return static_cast<Result>(*this);
  }

  settings m_settings;
};
}  // namespace nvbench::detail
