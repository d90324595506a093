#include "harness/measure/summaries.hpp"

#include "stats/estimators.hpp"

#include <limits>

namespace photofinish::harness {
namespace {
// With fewer samples, a spread says nothing.
constexpr std::size_t fewest_for_spread = 5;

/// Adds figures whose tags share a prefix.
struct figure_writer {
  nvbench::state* state;
  std::string prefix;

  void add(bool hidden, const char* tag, std::string name, const char* hint,
           const char* description, nvbench::named_values::value_type value) const {
    add_figure(*state,
               {.tag = prefix + tag,
                .name = std::move(name),
                .hint = hint,
                .description = description,
                .hidden = hidden},
               std::move(value));
  }
  void shown(auto&&... parts) const { add(false, parts...); }
  void hidden(auto&&... parts) const { add(true, parts...); }

  void sample_size(std::int64_t count) const {
    shown("sample_size", "Samples", "sample_size", "Number of timed executions", count);
  }
  void walltime(double seconds) const {
    hidden("walltime", "Walltime", "duration", "Wall time spent on the measurement", seconds);
  }
};

void add_times(const figure_writer& out, const std::string& unit, std::span<const double> times) {
  const std::string time = unit + " Time";
  const auto ordered = stats::sorted(times);
  const bool has_spread = times.size() >= fewest_for_spread;
  const double mean = stats::mean(times);
  const double deviation =
      has_spread ? stats::standard_deviation(times) : std::numeric_limits<double>::infinity();
  const double q1 = stats::quantile_of_sorted(ordered, 0.25);
  const double median = stats::quantile_of_sorted(ordered, 0.5);
  const double q3 = stats::quantile_of_sorted(ordered, 0.75);

  out.hidden("min", "Min " + time, "duration", "Fastest sample", ordered.front());
  out.hidden("max", "Max " + time, "duration", "Slowest sample", ordered.back());
  out.shown("mean", time, "duration", "Mean of the samples", mean);
  out.hidden("stdev/absolute", "Noise", "duration", "Standard deviation", deviation);
  out.shown("stdev/relative", "Noise", "percentage", "Standard deviation over the mean",
            deviation / mean);
  out.hidden("q1", "Q1 " + time, "duration", "First quartile", q1);
  out.hidden("median", "Median " + time, "duration", "Median", median);
  out.hidden("q3", "Q3 " + time, "duration", "Third quartile", q3);
  out.hidden("iqr/absolute", "IQR", "duration", "Interquartile range", q3 - q1);
  if (has_spread) {
    out.hidden("iqr/relative", "Rel IQR", "percentage", "Interquartile range over the median",
               (q3 - q1) / median);
  }
}

void add_throughput(const figure_writer& out, double seconds) {
  const auto elements = static_cast<double>(out.state->get_element_count());
  const auto bytes = static_cast<double>(out.state->get_global_memory_rw_bytes());
  if (elements > 0) {
    out.shown("bw/item_rate", "Elem/s", "item_rate", "Elements per second", elements / seconds);
  }
  if (bytes == 0) return;
  out.shown("bw/global/bytes_per_second", "GlobalMem BW", "byte_rate",
            "Bytes read and written per second", bytes / seconds);
  if (const auto& device = out.state->get_device()) {
    const auto peak = static_cast<double>(device->get_global_memory_bus_bandwidth());
    out.shown("bw/global/utilization", "BWUtil", "percentage",
              "Share of the device's peak memory bandwidth", bytes / seconds / peak);
  }
}

void add_clock_rate(const figure_writer& out, std::span<const double> clocks) {
  const auto& device = out.state->get_device();
  if (clocks.empty() || !device) return;
  const double mean = stats::mean(clocks);
  out.hidden("sm_clock_rate/mean", "Clock Rate", "frequency", "Mean SM clock", mean);
  out.hidden("sm_clock_rate/scaling/percent", "Clock Scaling", "percentage",
             "Mean SM clock over the default one",
             mean / static_cast<double>(device->get_sm_default_clock_rate()));
}

figure_writer ours(nvbench::state& state) { return {.state = &state, .prefix = "photofinish/"}; }
}  // namespace

void add_figure(nvbench::state& state, figure what, nvbench::named_values::value_type value) {
  auto& added = state.add_summary(std::move(what.tag));
  added.set_string("name", std::move(what.name));
  if (!what.hint.empty()) added.set_string("hint", std::move(what.hint));
  if (!what.description.empty()) added.set_string("description", std::move(what.description));
  if (what.hidden) added.set_string("hide", "Hidden by default.");
  added.set_value("value", std::move(value));
}

void summarize(nvbench::state& state, const measurement& measured) {
  const auto& samples = state.get_outcome().samples.emplace_back(measured.samples);
  const bool on_gpu = !samples.gpu.empty();
  const figure_writer out{.state = &state, .prefix = on_gpu ? "nv/cold/" : "nv/cpu_only/"};
  out.sample_size(std::ssize(samples.cpu));
  if (on_gpu) out.walltime(measured.wall_seconds);
  add_times({.state = &state, .prefix = out.prefix + "time/cpu/"}, "CPU", samples.cpu);
  if (on_gpu) add_times({.state = &state, .prefix = out.prefix + "time/gpu/"}, "GPU", samples.gpu);
  add_throughput(out, stats::mean(samples.times()));
  add_clock_rate(out, samples.sm_clock);
  if (!on_gpu) out.walltime(measured.wall_seconds);
}

void summarize(nvbench::state& state, const batch_result& batch) {
  const figure_writer out{.state = &state, .prefix = "nv/batch/"};
  out.sample_size(batch.launches);
  out.shown("time/gpu/mean", "Batch GPU", "duration", "GPU time per launch, run back to back",
            batch.gpu_seconds / static_cast<double>(batch.launches));
  out.walltime(batch.wall_seconds);
}

void summarize_effort(nvbench::state& state, const std::string& prefix, std::int64_t samples,
                      double wall_seconds) {
  const figure_writer out{.state = &state, .prefix = prefix};
  out.sample_size(samples);
  out.walltime(wall_seconds);
}

void summarize_ending(nvbench::state& state, const measurement& measured) {
  ours(state).hidden("precision", "Precision", "percentage",
                     "Half the width of a 95% interval for the mean, over the mean",
                     relative_error(measured));
  ours(state).hidden("stop_reason", "Stopped By", "", "What ended the sampling",
                     std::string(name(measured.stopped_by)));
}

void summarize_timer_floor(nvbench::state& state, const std::string& timer, double seconds) {
  ours(state).add(timer == "events", "timer_floor", "Timer Floor", "duration",
                  "What the timer reads for an empty kernel", seconds);
}

void summarize_peak_memory(nvbench::state& state, std::size_t bytes) {
  ours(state).shown("peak_memory", "Peak Memory", "bytes",
                    "The most device memory held at once by the set-up and one launch",
                    static_cast<std::int64_t>(bytes));
}
}  // namespace photofinish::harness
