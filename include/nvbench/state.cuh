#pragma once

#include <nvbench/cuda_stream.cuh>
#include <nvbench/detail/launcher.cuh>
#include <nvbench/detail/settings.cuh>
#include <nvbench/device_info.cuh>
#include <nvbench/exec_tag.cuh>
#include <nvbench/launch.cuh>
#include <nvbench/named_values.cuh>
#include <nvbench/sample_set.cuh>
#include <nvbench/summary.cuh>
#include <nvbench/types.cuh>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench {
struct benchmark_base;
namespace detail {
class session;

/// What a state leaves behind, besides its summaries.
struct state_outcome {
  std::string skip_reason;
  bool failed = false;
  bool wrong_output = false;
  bool stops_benchmark = false;
  std::string output_digest;
  std::vector<sample_set> samples;
};
}  // namespace detail

/// One combination of a benchmark's axis values, on one device. The benchmark function reads the
/// values, sets up, and calls `exec`.
struct state : detail::has_settings<void> {
  state(const benchmark_base& benchmark, named_values axis_values,
        std::optional<device_info> device, std::size_t type_config_index);
  state(state&&) noexcept;
  state& operator=(state&&) noexcept;
  ~state();

  /// These throw std::runtime_error for a missing axis or another type. A type axis reads as its
  /// input string.
  int64_t get_int64(const std::string& axis) const;
  float64_t get_float64(const std::string& axis) const;
  const std::string& get_string(const std::string& axis) const;

  int64_t get_int64_or_default(const std::string& axis, int64_t fallback) const;
  float64_t get_float64_or_default(const std::string& axis, float64_t fallback) const;
  const std::string& get_string_or_default(const std::string& axis,
                                           const std::string& fallback) const;

  /// Measures `launcher(launch&)`, or with exec_tag::timer `launcher(launch&, auto& timer)`. The
  /// summaries exist when it returns. It does nothing on a skipped state.
  template <unsigned Flags, typename Launcher>
  void exec(exec_tag::tags<Flags> /*tags*/, Launcher&& launcher) {
    auto timed = [&launcher](launch& where, detail::region_timer& timer) {
      if constexpr ((Flags & exec_tag::flag::timer) != 0) {
        launcher(where, timer);
      } else {
        timer.start();
        launcher(where);
        timer.stop();
      }
    };
    measure(Flags, detail::launcher_ref::to(timed));
  }

  template <typename Launcher>
  void exec(Launcher&& launcher) {
    exec(exec_tag::none, launcher);
  }

  /// Runs `check` once the next `exec` has launched its work for the first time, before any timing;
  /// or at once, if `exec` has already returned. False, or an exception, fails the state as having
  /// a wrong output.
  void check_output(std::function<bool()> check);

  /// At the same moment, adds these bytes of host or device memory to the digest that
  /// `photofinish ab` compares between the sides. They must come out the same in every run.
  void digest_output(const void* data, std::size_t bytes);
  /// The same for text that you compute, such as a rounded sum.
  void digest_output(std::function<std::string()> text);

  /// Hardware counters, read through CUPTI in extra launches before the timed ones.
  void collect_dram_throughput() { m_counters |= dram_throughput; }
  void collect_loads_efficiency() { m_counters |= loads_efficiency; }
  void collect_stores_efficiency() { m_counters |= stores_efficiency; }
  void collect_l1_hit_rates() { m_counters |= l1_hit_rate; }
  void collect_l2_hit_rates() { m_counters |= l2_hit_rate; }
  void collect_cupti_metrics() { m_counters = ~0U; }
  bool is_dram_throughput_collected() const { return (m_counters & dram_throughput) != 0; }
  bool is_loads_efficiency_collected() const { return (m_counters & loads_efficiency) != 0; }
  bool is_stores_efficiency_collected() const { return (m_counters & stores_efficiency) != 0; }
  bool is_l1_hit_rate_collected() const { return (m_counters & l1_hit_rate) != 0; }
  bool is_l2_hit_rate_collected() const { return (m_counters & l2_hit_rate) != 0; }
  bool is_cupti_required() const { return m_counters != 0; }

  /// Counts add up, and give throughput if they are known before `exec`. A `column` also shows the
  /// count itself.
  void add_element_count(std::size_t count, std::string column = {});
  void set_element_count(std::size_t count) { m_element_count = count; }
  std::size_t get_element_count() const { return m_element_count; }

  void add_global_memory_reads(std::size_t bytes, std::string column = {});
  void add_global_memory_writes(std::size_t bytes, std::string column = {});
  template <typename T>
  void add_global_memory_reads(std::size_t count, std::string column = {}) {
    add_global_memory_reads(count * sizeof(T), std::move(column));
  }
  template <typename T>
  void add_global_memory_writes(std::size_t count, std::string column = {}) {
    add_global_memory_writes(count * sizeof(T), std::move(column));
  }
  void set_global_memory_rw_bytes(std::size_t bytes) { m_global_memory_bytes = bytes; }
  std::size_t get_global_memory_rw_bytes() const { return m_global_memory_bytes; }

  /// Records a size that is not traffic. With no `column` it is hidden.
  void add_buffer_size(std::size_t bytes, std::string tag, std::string column = {},
                       std::string description = {});

  /// The stream to time. Unless one is set, it is created on first use.
  void set_cuda_stream(cuda_stream&& stream);
  cuda_stream& get_cuda_stream();
  const std::optional<cuda_stream>& get_cuda_stream_optional() const { return m_stream; }

  /// An empty reason means not skipped. A state that failed also counts as skipped.
  void skip(std::string reason);
  bool is_skipped() const { return !m_outcome.skip_reason.empty(); }
  bool has_failed() const { return m_outcome.failed; }
  bool has_wrong_output() const { return m_outcome.wrong_output; }
  const std::string& get_skip_reason() const { return m_outcome.skip_reason; }

  /// One set for each `exec`.
  const std::vector<sample_set>& get_samples() const { return m_outcome.samples; }
  /// Empty if nothing was added to it.
  const std::string& get_output_digest() const { return m_outcome.output_digest; }

  /// References stay valid while the benchmark function runs. A state holds 1024 at most.
  summary& add_summary(std::string tag);
  summary& add_summary(summary added);
  /// By tag, or else by name.
  /// @throws std::runtime_error if neither matches.
  summary& get_summary(std::string_view tag);
  const summary& get_summary(std::string_view tag) const;
  std::vector<summary>& get_summaries() { return m_summaries; }
  const std::vector<summary>& get_summaries() const { return m_summaries; }

  const std::optional<device_info>& get_device() const { return m_device; }
  bool get_is_cpu_only() const;
  std::size_t get_type_config_index() const { return m_type_config_index; }
  const benchmark_base& get_benchmark() const { return *m_benchmark; }
  const named_values& get_axis_values() const { return m_axis_values; }

  /// "Device=0 T=I32 N=2^20"
  std::string get_axis_values_as_string(bool color = false) const;
  /// "copy [Device=0 T=I32 N=2^20]"
  std::string get_short_description(bool color = false) const;

  /// Takes effect at once, so call it before a long set-up.
  void set_deadline(float64_t seconds);

  /// The longest that the blocking kernel holds the stream; negative for no limit.
  void set_blocking_kernel_timeout(float64_t seconds) { m_blocking_kernel_timeout = seconds; }
  float64_t get_blocking_kernel_timeout() const { return m_blocking_kernel_timeout; }

  /// For the harness.
  detail::state_outcome& get_outcome() { return m_outcome; }
  const detail::state_outcome& get_outcome() const { return m_outcome; }

 private:
  friend class detail::session;

  enum counter : unsigned {
    dram_throughput = 1,
    loads_efficiency = 2,
    stores_efficiency = 4,
    l1_hit_rate = 8,
    l2_hit_rate = 16
  };

  void measure(unsigned flags, detail::launcher_ref launcher);
  void after_first_launch(std::function<void(state&)> inspection);

  const benchmark_base* m_benchmark;
  named_values m_axis_values;
  std::optional<device_info> m_device;
  std::size_t m_type_config_index;
  detail::session* m_session = nullptr;

  std::optional<cuda_stream> m_stream;
  std::vector<summary> m_summaries;
  detail::state_outcome m_outcome;
  std::vector<std::function<void(state&)>> m_inspections;
  bool m_has_launched = false;
  unsigned m_counters = 0;
  std::size_t m_element_count = 0;
  std::size_t m_global_memory_bytes = 0;
  float64_t m_blocking_kernel_timeout = 30;
};
}  // namespace nvbench
