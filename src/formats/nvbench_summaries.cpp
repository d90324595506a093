#include "formats/nvbench_summaries.hpp"

#include "formats/metrics.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::formats {
namespace {
using role = nvbench_summaries::role;

/// By tag, without "nv/cold/" or "nv/cpu_only/", and by the key that files of 2021 have instead.
struct known_summary {
  std::string_view tag;
  std::string_view old_key;
  role use;
};

constexpr auto known_summaries = std::to_array<known_summary>({
    {"sample_size", "Number of Samples (Cold)", role::samples},
    {"time/gpu/mean", "Average GPU Time (Cold)", role::gpu_mean},
    {"time/gpu/stdev/absolute", "GPU Standard Deviation (Cold)", role::gpu_deviation},
    {"time/gpu/stdev/relative", "GPU Relative Standard Deviation (Cold)", role::gpu_noise},
    {"time/cpu/mean", "Average CPU Time (Cold)", role::cpu_mean},
    {"time/cpu/stdev/absolute", "CPU Standard Deviation (Cold)", role::cpu_deviation},
    {"time/cpu/stdev/relative", "CPU Relative Standard Deviation (Cold)", role::cpu_noise},
    {"nv/batch/sample_size", "Number of Samples (Batch)", role::batch_samples},
    {"nv/batch/time/gpu/mean", "Average GPU Time (Batch)", role::batch_mean},
    {"bw/item_rate", "Element Throughput", role::item_rate},
    {"bw/global/bytes_per_second", "Average Global Memory Throughput", role::byte_rate},
    {"bw/global/utilization", "Percent Peak Global Memory Throughput", role::utilization},
});

bool is_peak_memory(std::string_view tag, std::string_view name) {
  return tag == "photofinish/peak_memory" || tag == "peak_memory_usage" ||
         name == "peak_memory_usage";
}

role role_of(std::string_view tag, std::string_view hint) {
  const bool is_timed = starts_with_any(tag, {"nv/cold/", "nv/cpu_only/"});
  const auto rest = is_timed ? tag.substr(tag.find('/', 3) + 1) : tag;
  for (const auto& known : known_summaries) {
    if (tag == known.old_key || (rest == known.tag && tag.starts_with("nv/"))) return known.use;
  }
  if (hint == "file/sample_times") return role::sample_file;
  const bool is_bookkeeping =
      hint == "sample_size" || hint.starts_with("file/") ||
      (is_timed && starts_with_any(rest, {"time/", "walltime", "sm_clock_rate/"})) ||
      starts_with_any(tag, {"nv/batch/", "nv/json/", "nv/cupti/walltime", "photofinish/precision",
                            "photofinish/stop_reason", "photofinish/timer_floor"});
  return is_bookkeeping ? role::bookkeeping : role::other;
}

results::metric other_metric(std::string_view tag, std::string_view name, std::string_view hint) {
  if (is_peak_memory(tag, name)) return peak_memory_metric(true);
  // NVBench calls a hidden buffer size "None".
  auto metric = own_metric(name.empty() || name == "None" ? tag : name, hint);
  if (name == "HBWPeak") metric.better = results::direction::higher;
  metric.is_exact = hint == "bytes";
  // Declared work is neither good nor bad, but cuDF passes its rates off as element counts.
  if (starts_with_any(tag, {"nv/element_count/", "nv/gmem/", "Element count: ", "Input Buffer Size",
                            "Output Buffer Size"}) &&
      metric.better != results::direction::higher) {
    metric.better = results::direction::unknown;
    metric.is_exact = true;
  }
  return metric;
}

results::metric metric_of(role use, std::string_view tag, std::string_view name,
                          std::string_view hint) {
  if (use == role::gpu_mean) return time_metric("gpu_time");
  if (use == role::cpu_mean) return time_metric("cpu_time");
  if (use == role::batch_mean) return time_metric("batch_time");
  if (use == role::item_rate) return item_rate_metric();
  if (use == role::byte_rate) return byte_rate_metric();
  return other_metric(tag, name, hint);
}

std::uint64_t as_count(double value) { return work_done(value, 1); }
}  // namespace

nvbench_summaries::kind* nvbench_summaries::find(std::string_view tag) {
  const auto known = m_kinds.find(tag);
  return known == m_kinds.end() ? nullptr : &known->second;
}

nvbench_summaries::kind& nvbench_summaries::learn(std::string_view tag, std::string_view name,
                                                  std::string_view hint) {
  auto& what = m_kinds[std::string(tag)];
  what.use = role_of(tag, hint);
  what.tag = tag;
  what.metric = with_alias(metric_of(what.use, tag, name, hint), tag);
  if (name != "None") what.metric = with_alias(std::move(what.metric), name);
  what.is_rate = is_rate(what.metric);
  return what;
}

void nvbench_summaries::add(kind& what, double value) {
  const auto user = m_out.file().states.size();
  if (what.use > role::other || !std::isfinite(value) || what.last_user == user) return;
  what.last_user = user;
  if (what.use == role::other) {
    m_others.emplace_back(&what, value);
  } else if (const auto slot = static_cast<std::size_t>(what.use); std::isnan(m_values[slot])) {
    m_values[slot] = value;
    m_sources[slot] = &what;
  }
}

reading nvbench_summaries::time(role mean, role deviation, role noise) const {
  return {.value = value(mean),
          .deviation = std::isnan(value(deviation)) ? value(noise) * value(mean) : value(deviation),
          .samples = as_count(value(role::samples))};
}

void nvbench_summaries::add_figure(kind& what, const reading& numbers) {
  if (!what.position) what.position = m_out.add_metric(what.metric);
  if (m_out.has_figure(*what.position)) {
    // Another summary of this state has the same column name.
    auto renamed = what.metric;
    renamed.name = what.tag;
    renamed.aliases.clear();
    m_out.add_figure(std::move(renamed), numbers);
  } else {
    m_out.add_figure(*what.position, numbers);
  }
}

void nvbench_summaries::add_figure(role use, const reading& numbers) {
  if (!std::isnan(value(use))) add_figure(*m_sources[static_cast<std::size_t>(use)], numbers);
}

void nvbench_summaries::end_state() {
  auto& state = m_out.state();
  const auto gpu = time(role::gpu_mean, role::gpu_deviation, role::gpu_noise);
  const auto cpu = time(role::cpu_mean, role::cpu_deviation, role::cpu_noise);
  const bool is_cpu_only = std::isnan(gpu.value) && !std::isnan(cpu.value);
  if (is_cpu_only) state.id.device.reset();
  const bool on_gpu = state.id.device || !std::isnan(gpu.value);
  state.timer = on_gpu ? results::timer_kind::cuda_events : results::timer_kind::cpu_clock;

  const auto& timed = is_cpu_only ? cpu : gpu;
  const auto rate = [&](double per_second) {
    return reading{per_second, per_second * timed.deviation.value_or(NAN) / timed.value,
                   timed.samples};
  };
  add_figure(role::gpu_mean, gpu);
  add_figure(role::cpu_mean, cpu);
  add_figure(role::batch_mean,
             {.value = value(role::batch_mean), .samples = as_count(value(role::batch_samples))});
  add_figure(role::item_rate, rate(value(role::item_rate)));
  add_figure(role::byte_rate, rate(value(role::byte_rate)));
  for (const auto& [what, number] : m_others) {
    add_figure(*what, what->is_rate ? rate(number) : reading{.value = number});
  }

  state.ending.elements = work_done(value(role::item_rate), timed.value);
  state.ending.bytes = work_done(value(role::byte_rate), timed.value);
  const double peak = value(role::byte_rate) / value(role::utilization);
  state.ending.peak_bandwidth = static_cast<double>(as_count(peak));
  m_values.fill(NAN);
  m_others.clear();
}

void skip_nvbench_state(results::state_run& state, std::string_view reason) {
  state.ending.status = reason.starts_with("Unexpected error") ? results::state_status::failed
                                                               : results::state_status::skipped;
  state.ending.reason = reason;
}
}  // namespace photofinish::formats
