#include "harness/measure/log_texts.hpp"

#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

namespace photofinish::harness {
namespace {
std::string why_it_stopped(stop_reason reason, const nvbench::detail::settings& settings) {
  const auto goal = [&] {
    return format_percent(settings.criterion_parameters.get_float64("max-error"));
  };
  switch (reason) {
    case stop_reason::precise:
      return "within the goal of " + goal();
    case stop_reason::max_wall_time:
    case stop_reason::max_samples:
      return formatted("at --{}, short of the goal of {}", name(reason), goal());
    case stop_reason::criterion:
      return formatted("by the '{}' criterion", settings.criterion);
    case stop_reason::timeout:
      return "at --timeout";
    case stop_reason::run_once:
      break;
  }
  return "after the one run";
}
}  // namespace

std::string pass_text(const measurement& measured) {
  const auto& [timer, cpu, gpu, clocks] = measured.samples;
  const double cpu_ms = stats::mean(cpu) * 1e3;
  if (gpu.empty()) {
    return formatted("CpuOnly: {:.6f}ms mean CPU, {:.2f}s total CPU, {:.2f}s total wall, {}x ",
                     cpu_ms, stats::sum(cpu), measured.wall_seconds, cpu.size());
  }
  return formatted("Cold: {:.6f}ms GPU, {:.6f}ms CPU, {:.2f}s total GPU, {:.2f}s total wall, {}x ",
                   stats::mean(gpu) * 1e3, cpu_ms, stats::sum(gpu), measured.wall_seconds,
                   gpu.size());
}

std::string pass_text(const batch_result& batch) {
  return formatted("Batch: {:.6f}ms GPU, {:.2f}s total GPU, {:.2f}s total wall, {}x",
                   batch.gpu_seconds / static_cast<double>(batch.launches) * 1e3, batch.gpu_seconds,
                   batch.wall_seconds, batch.launches);
}

std::string ending_text(const measurement& measured, const nvbench::detail::settings& settings) {
  const double error = relative_error(measured);
  const auto precision =
      std::isfinite(error) ? formatted("+/-{:.2f}% (95%)", error * 100) : std::string("unknown");
  return formatted("Precision {}; stopped {}", precision,
                   why_it_stopped(measured.stopped_by, settings));
}

std::vector<std::string> timeout_texts(const measurement& measured,
                                       const nvbench::detail::settings& settings) {
  std::vector<std::string> lines;
  const auto unmet = [&](const std::string& goal) {
    lines.push_back(formatted("Timed out after {:.3g} s with {}", measured.wall_seconds, goal));
  };
  const auto& times = measured.samples.times();
  if (std::ssize(times) < settings.min_samples) {
    unmet(formatted("{} samples, under --min-samples {}", times.size(), settings.min_samples));
  }
  if (settings.criterion == "stdrel") {
    const double noise = stats::standard_deviation(times) / stats::mean(times);
    const double most_noise = settings.criterion_parameters.get_float64("max-noise");
    const double least_time = settings.criterion_parameters.get_float64("min-time");
    if (noise > most_noise) {
      unmet(formatted("a noise of {}, over --max-noise {:g}", format_percent(noise),
                      most_noise * 100));
    }
    if (stats::sum(times) < least_time) {
      unmet(formatted("{:.3g} s measured, under --min-time {:g}", stats::sum(times), least_time));
    }
  }
  if (lines.empty()) unmet(formatted("the '{}' criterion unmet", settings.criterion));
  return lines;
}
}  // namespace photofinish::harness
