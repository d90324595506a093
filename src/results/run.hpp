#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What one program measured.
namespace photofinish::results {
struct axis_value {
  std::string name;
  std::string value;

  auto operator<=>(const axis_value&) const = default;
};

/// The value as people read it: "2^20" for 1048576.
std::string label(const axis_value& axis);

struct state_id {
  std::string benchmark;
  std::vector<axis_value> axes;
  std::optional<int> device;  // none when it is not timed on a GPU

  auto operator<=>(const state_id&) const = default;
};

/// "T=F32 items=2^20"
std::string describe_axes(const state_id& id);

/// "copy T=F32 items=2^20"
std::string describe(const state_id& id);

/// Equal for one state in two programs, whatever the order in which they declare its axes.
state_id matching_key(state_id id);

/// A program may register one name twice. This adds " #2" and so on to the later benchmarks.
std::vector<state_id> with_repeats_numbered(std::vector<state_id> states);

enum class timer_kind { cuda_events, cpu_clock, whole_process };

/// "gpu_time", "cpu_time" or "wall_time".
const char* metric_name(timer_kind timer);

enum class state_status { measured, skipped, failed };
const char* name(state_status status);

/// How a state ended, and what it says of its own work.
struct state_ending {
  state_status status = state_status::measured;
  std::string reason;
  std::uint64_t elements = 0;
  std::uint64_t bytes = 0;
  bool wrong_output = false;  // it failed by its own check of its output
  std::string digest;         // of its output; empty if it offers none
  double peak_bandwidth = 0;  // of the GPU that ran it, in bytes per second; 0 if unknown
};

/// The blocks of samples, in seconds, that one process took of one state.
using round_samples = std::vector<std::vector<double>>;

/// What a result file says of one metric of one state.
struct figure {
  std::size_t metric = 0;           // a position in its file's list
  double value = 0;                 // finite; the mean, where there are samples
  std::optional<double> deviation;  // of the samples, in the same unit
  std::uint64_t samples = 0;        // 0 if unknown
};

struct state_run {
  state_id id;
  timer_kind timer = timer_kind::cpu_clock;
  state_ending ending;
  std::vector<round_samples> rounds;
  /// Only when read from a file. A measured state has one for the metric of its timer.
  std::vector<figure> figures;
};

struct gpu_description {
  std::string name;
  int index = 0;
  std::string uuid;
  std::string driver_version;
  std::string cuda_version;
};

struct machine {
  std::optional<gpu_description> gpu;
  std::string cpu_name;
  std::string cpu_vendor;
  std::string architecture;
  unsigned cpu_cores = 0;
};
}  // namespace photofinish::results
