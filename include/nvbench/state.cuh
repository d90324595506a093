#pragma once

#include <nvbench/cuda_stream.cuh>
#include <nvbench/detail/launcher.cuh>
#include <nvbench/detail/settings.cuh>
#include <nvbench/device_info.cuh>
#include <nvbench/exec_tag.cuh>
#include <nvbench/launch.cuh>
#include <nvbench/named_values.cuh>
#include <nvbench/summary.cuh>
#include <nvbench/types.cuh>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench {
struct benchmark_base;
namespace detail {
class session;
}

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
  bool is_skipped() const { return !m_skip_reason.empty(); }
  bool has_failed() const { return m_failed; }
  const std::string& get_skip_reason() const { return m_skip_reason; }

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

  /// The longest that the blocking kernel holds the stream; negative for no limit.
  void set_blocking_kernel_timeout(float64_t seconds) { m_blocking_kernel_timeout = seconds; }
  float64_t get_blocking_kernel_timeout() const { return m_blocking_kernel_timeout; }

 private:
  friend class detail::session;

  void measure(unsigned flags, detail::launcher_ref launcher);

  const benchmark_base* m_benchmark;
  named_values m_axis_values;
  std::optional<device_info> m_device;
  std::size_t m_type_config_index;
  detail::session* m_session = nullptr;

  std::optional<cuda_stream> m_stream;
  std::vector<summary> m_summaries;
  std::string m_skip_reason;
  bool m_failed = false;
  std::size_t m_element_count = 0;
  std::size_t m_global_memory_bytes = 0;
  float64_t m_blocking_kernel_timeout = 30;
};
}  // namespace nvbench
