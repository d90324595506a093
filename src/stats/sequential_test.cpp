#include "stats/sequential_test.hpp"

#include "stats/distributions.hpp"
#include "stats/estimators.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace photofinish::stats {
namespace {
// The promised rate, shared among five looks and two directions.
constexpr double change_tail = 0.005;
constexpr double same_tail = 0.01;
constexpr double least_spread = 0.0005;
constexpr double event_resolution_seconds = 0.25e-6;

std::vector<double> under_lead(std::span<const double> observations, std::size_t lead,
                               double factor = 1) {
  std::vector<double> values;
  for (auto round = lead; round < observations.size(); round += 2) {
    values.push_back(factor * observations[round]);
  }
  return values;
}

double standard_error(double spread, std::size_t rounds) {
  return std::max(spread, least_spread) / std::sqrt(static_cast<double>(rounds));
}

double per_state(double rate, std::size_t states) { return rate / static_cast<double>(states); }

/// With identical code, one lead's observations and the other's negated have one distribution.
bool passes_rank(std::span<const double> observations, double direction, std::size_t states) {
  return rank_p_value(under_lead(observations, 0, direction),
                      under_lead(observations, 1, -direction)) <=
         per_state(promised_false_alarm_rate, states);
}
}  // namespace

bool is_look(std::size_t rounds) { return std::ranges::find(looks, rounds) != looks.end(); }

double spread_within_lead(std::span<const double> observations) {
  const double squares = squared_deviations(under_lead(observations, 0)) +
                         squared_deviations(under_lead(observations, 1));
  return std::sqrt(squares / static_cast<double>(observations.size() - 2));
}

test_result judge(std::span<const double> observations, const test_settings& settings) {
  const auto rounds = observations.size();
  const double estimate = mean(observations);
  const double spread = spread_within_lead(observations);
  const double error = standard_error(spread, rounds);
  const auto result = [&](finding outcome, double half_width, bool awaits_rank = false) {
    return test_result{.outcome = outcome,
                       .estimate = estimate,
                       .spread = spread,
                       .half_width = half_width,
                       .awaits_rank = awaits_rank};
  };

  const double size = std::abs(estimate);
  const double change_margin =
      upper_t_quantile(per_state(change_tail, settings.states), rounds - 2) * error;
  if (size > change_margin && size >= settings.threshold) {
    if (!passes_rank(observations, estimate > 0 ? 1 : -1, settings.states)) {
      return result(finding::unresolved, change_margin, true);
    }
    return result(estimate > 0 ? finding::slower : finding::faster, change_margin);
  }
  const double same_margin = upper_t_quantile(same_tail, rounds - 2) * error + settings.tick;
  if (size + same_margin < settings.threshold) return result(finding::same, same_margin);
  // The wider interval is the one that shows why neither verdict was reached.
  return result(finding::unresolved, std::max(change_margin, same_margin));
}

std::size_t rounds_to_call_a_change(std::size_t states) {
  for (const auto rounds : looks) {
    if (passes_rank(std::vector<double>(rounds, 1.0), 1, states)) return rounds;
  }
  return most_rounds;
}

double threshold_for_events(double threshold, double seconds) {
  return std::max(threshold, event_resolution_seconds / seconds);
}

double threshold_to_settle(double spread, double tick) {
  return 0.8 * std::max(spread, least_spread) + tick;
}

double smallest_resolvable_change(double spread, const test_settings& settings) {
  const auto freedom = most_rounds - 2;
  const double quantiles = upper_t_quantile(per_state(change_tail, settings.states), freedom) +
                           upper_t_quantile(0.05, freedom);
  return quantiles * standard_error(spread, most_rounds) + settings.tick;
}
}  // namespace photofinish::stats
