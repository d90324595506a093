#include "stats/calibration.hpp"

#include "stats/distributions.hpp"
#include "stats/sequential_test.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace photofinish::stats {
namespace {
std::vector<double> without_lead_means(std::span<const double> observations) {
  std::array<double, 2> totals{};
  std::array<double, 2> counts{};
  for (std::size_t round = 0; round < observations.size(); ++round) {
    totals[round % 2] += observations[round];
    counts[round % 2] += 1;
  }
  std::vector<double> residuals(observations.size());
  for (std::size_t round = 0; round < observations.size(); ++round) {
    residuals[round] = observations[round] - totals[round % 2] / counts[round % 2];
  }
  return residuals;
}
}  // namespace

bool correlation::is_clearly_positive() const {
  return value > 0.15 && value * std::sqrt(static_cast<double>(pairs)) > 2.5;
}

correlation lag_one_correlation(std::span<const std::vector<double>> series) {
  correlation pooled;
  for (const auto& observations : series) {
    const auto residuals = without_lead_means(observations);
    const double squares =
        std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
    if (squares == 0) continue;
    const double products =
        std::inner_product(residuals.begin() + 1, residuals.end(), residuals.begin(), 0.0);
    pooled.value += products / squares * static_cast<double>(residuals.size());
    pooled.pairs += residuals.size() - 1;
  }
  if (pooled.pairs > 0) pooled.value /= static_cast<double>(pooled.pairs);
  return pooled;
}

bool breaks_the_promise(std::size_t alarms, std::size_t races) {
  return binomial_tail(alarms, races, promised_false_alarm_rate) < 0.05;
}
}  // namespace photofinish::stats
