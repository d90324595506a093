#include "compare/files/estimate.hpp"

#include "results/lookup.hpp"
#include "stats/estimators.hpp"

namespace photofinish::compare {
namespace {
/// docs/comparing.md gives the measurements behind these figures.
double default_drift(const sighting& seen, const results::metric& metric, double value) {
  constexpr double on_gpu = 0.04;
  constexpr double on_cpu = 0.05;
  if (metric.is_exact) return 0;
  if (seen.state->timer != results::timer_kind::cuda_events) return on_cpu;
  // These two include the host's time to launch.
  if (metric.name == "batch_time") return std::max(on_gpu, 1.5e-6 / value);
  if (metric.name == "cpu_time") return std::max(on_cpu, 5e-6 / value);
  const auto* time = find_figure(*seen.file, *seen.state, "gpu_time");
  return std::max(on_gpu, time == nullptr ? 0 : 0.25e-6 / time->value);
}
}  // namespace

std::optional<estimate> estimate_of(const std::vector<sighting>& side, const std::string& metric) {
  estimate found;
  double variances = 0;
  for (const auto& seen : side) {
    const auto* figure = find_figure(*seen.file, *seen.state, metric);
    if (figure == nullptr || seen.state->ending.status != results::state_status::measured) continue;
    if (found.metric == nullptr) {
      found.metric = &seen.file->metrics[figure->metric];
      found.default_drift = std::min(1.0, default_drift(seen, *found.metric, figure->value));
    }
    found.repeats.push_back(figure->value);
    if (!figure->deviation || figure->value == 0) continue;
    const double noise = std::abs(*figure->deviation / figure->value);
    found.noise = std::max(noise, found.noise.value_or(0));
    if (figure->samples < 2) continue;
    variances += noise * noise / static_cast<double>(figure->samples);
    found.freedom += figure->samples - 1;
  }
  if (found.metric == nullptr) return std::nullopt;
  found.value = stats::mean(found.repeats);
  found.standard_error = std::sqrt(variances) / static_cast<double>(found.repeats.size());
  if (found.value != 0) {
    found.squares_between = stats::squared_deviations(found.repeats) / (found.value * found.value);
  }
  return found;
}
}  // namespace photofinish::compare
