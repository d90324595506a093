#pragma once

#include <nvbench/axis.cuh>
#include <nvbench/detail/settings.cuh>
#include <nvbench/device_info.cuh>
#include <nvbench/state.cuh>
#include <nvbench/types.cuh>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace nvbench {
struct printer_base;

/// Thrown from a state, it skips the rest of that benchmark's states.
struct stop_runner_loop : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A function with axes. Each combination of axis values, on each device, is a state.
struct benchmark_base : detail::has_settings<benchmark_base&> {
  using function = void (*)(state&);

  /// One function for each combination of types, the last axis varying fastest.
  benchmark_base(std::vector<axis> type_axes, std::vector<function> functions);
  /// With no type axes.
  explicit benchmark_base(std::function<void(state&)> body);
  benchmark_base(const benchmark_base& other);  // without the states and the printer
  benchmark_base& operator=(const benchmark_base&) = delete;
  virtual ~benchmark_base();

  std::unique_ptr<benchmark_base> clone() const;

  benchmark_base& set_name(std::string name);
  const std::string& get_name() const { return m_name; }

  /// @throws std::runtime_error unless there is one name per type axis and no value axis yet.
  benchmark_base& set_type_axes_names(std::vector<std::string> names);
  benchmark_base& add_int64_axis(std::string name, const std::vector<int64_t>& values,
                                 int64_axis_flags flags = int64_axis_flags::none);
  /// The state receives 2^n.
  /// @throws std::runtime_error unless each exponent is from 0 to 63.
  benchmark_base& add_int64_power_of_two_axis(std::string name,
                                              const std::vector<int64_t>& exponents);
  benchmark_base& add_float64_axis(std::string name, const std::vector<float64_t>& values);
  benchmark_base& add_string_axis(std::string name, const std::vector<std::string>& values);
  /// Type axes come first.
  const std::vector<axis>& get_axes() const { return m_axes; }
  std::vector<axis>& get_axes() { return m_axes; }

  /// Makes these axes step together instead of combining. They must be equally long when it runs.
  benchmark_base& zip_axes(std::vector<std::string> names);
  const std::vector<std::vector<std::string>>& get_zipped_axes() const { return m_zips; }

  /// A state exists only if every filter accepts it. A filter may read the axis values alone.
  using state_filter = std::function<bool(const state&)>;
  benchmark_base& add_state_filter(state_filter filter);
  const std::vector<state_filter>& get_state_filters() const { return m_filters; }

  /// Reports the most device memory that a state's set-up and one launch hold at once.
  benchmark_base& set_collects_peak_memory(bool enabled) { return assign(m_peak_memory, enabled); }
  bool get_collects_peak_memory() const { return m_peak_memory; }

  benchmark_base& set_deadline(float64_t seconds) { return assign(m_settings.deadline, seconds); }

  /// A CPU-only benchmark has no devices, and runs without a GPU.
  benchmark_base& set_is_cpu_only(bool cpu_only) { return assign(m_cpu_only, cpu_only); }
  bool get_is_cpu_only() const { return m_cpu_only; }

  /// By default, every visible device.
  benchmark_base& set_devices(const std::vector<int>& ids);
  benchmark_base& set_devices(std::vector<device_info> devices);
  benchmark_base& set_devices(std::initializer_list<int> ids) {
    return set_devices(std::vector<int>(ids));
  }
  benchmark_base& add_device(int id) { return add_device(device_info(id)); }
  benchmark_base& add_device(device_info device);
  benchmark_base& clear_devices() { return set_devices(std::vector<device_info>{}); }
  const std::vector<device_info>& get_devices() const;

  /// If no criterion was named, a parameter chooses the one that it belongs to.
  benchmark_base& set_criterion_param_int64(const std::string& name, int64_t value);
  benchmark_base& set_criterion_param_float64(const std::string& name, float64_t value);
  benchmark_base& set_criterion_param_string(const std::string& name, std::string value);
  int64_t get_criterion_param_int64(const std::string& name) const;
  float64_t get_criterion_param_float64(const std::string& name) const;
  std::string get_criterion_param_string(const std::string& name) const;
  bool has_criterion_param(const std::string& name) const;

  /// The number of states, over all devices.
  std::size_t get_config_count() const;
  /// Those that have run.
  const std::vector<state>& get_states() const { return m_states; }
  std::vector<state>& get_states() { return m_states; }
  /// Replaces those with every state, none of them run.
  void generate_states();

  /// Measures every state in this process, without the stages of `NVBENCH_MAIN`.
  void run();
  /// Skips them if the flag is set, and sets it if one throws `stop_runner_loop`.
  void run_or_skip(bool& skip_remaining);

  /// Where `run` logs to. It must outlive the run.
  void set_printer(printer_base& printer) { m_printer = &printer; }
  void clear_printer() { m_printer = nullptr; }
  printer_base* get_printer() const { return m_printer; }

 private:
  friend class detail::session;

  benchmark_base& add_axis(axis added);

  std::string m_name;
  std::vector<axis> m_axes;
  std::vector<std::function<void(state&)>> m_functions;
  std::vector<std::vector<std::string>> m_zips;
  std::vector<state_filter> m_filters;
  bool m_peak_memory = false;
  bool m_cpu_only = false;
  printer_base* m_printer = nullptr;
  std::optional<std::vector<device_info>> m_devices;
  std::vector<state> m_states;
};
}  // namespace nvbench
