#include "compare/files/rules.hpp"

#include "stats/distributions.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::compare {
namespace {
using enum ruling::outcome;

// One run's deviation is taken to be this share of the default allowance for a pair of runs.
constexpr double deviation_per_allowance = 0.25;
// A few repeats say little on their own. These are the weights, in degrees of freedom, of the
// default in the whole comparison's spread, and of that spread in each state's.
constexpr double weight_of_default = 2;
constexpr std::size_t weight_of_other_states = 4;
constexpr double least_share_of_default = 0.25;

constexpr std::size_t most_borrowed_freedom = 8;

bool has_few_samples(const estimate& one) { return one.freedom > 0 && one.freedom < 10; }

std::size_t repeat_freedom(const estimate& base, const estimate& target) {
  return base.repeats.size() + target.repeats.size() - 2;
}

double squared(double value) { return value * value; }

double quantile(double tail, std::size_t freedom) {
  return stats::upper_t_quantile(tail, std::clamp<std::size_t>(freedom, 1, 1000));
}

/// Symmetric in the two sides. Only positive values have a ratio.
double signed_size(double base, double target) {
  if (base > 0 && target > 0) return std::log(target / base);
  return base == target ? 0 : (target - base) / std::max(std::abs(base), std::abs(target));
}
}  // namespace

void judge::learn(const estimate& base, const estimate& target) {
  ++m_states;
  for (const auto* one : {&base, &target}) {
    if (!has_few_samples(*one)) continue;
    m_noise_squares += squared(one->noise.value_or(0));
    ++m_with_few_samples;
  }
  if (base.default_drift == 0) return;
  m_repeat_squares += (base.squares_between + target.squares_between) /
                      squared(deviation_per_allowance * base.default_drift);
  m_repeat_freedom += repeat_freedom(base, target);
}

double judge::shared_tail() const {
  return 0.025 / static_cast<double>(std::max<std::size_t>(m_states, 1));
}

double judge::allowance(const estimate& base, const estimate& target) {
  const double usual = std::max(base.default_drift, target.default_drift);
  const auto freedom = repeat_freedom(base, target);
  if (m_settings.drift && !base.metric->is_exact) return *m_settings.drift;
  if (freedom == 0) return usual;

  const double share_squared =
      std::max(squared(least_share_of_default),
               (weight_of_default + m_repeat_squares) /
                   (weight_of_default + static_cast<double>(m_repeat_freedom)));
  const double variance =
      (weight_of_other_states * share_squared * squared(deviation_per_allowance * usual) +
       base.squares_between + target.squares_between) /
      static_cast<double>(weight_of_other_states + freedom);
  const double runs = 1.0 / static_cast<double>(base.repeats.size()) +
                      1.0 / static_cast<double>(target.repeats.size());
  return quantile(shared_tail(), weight_of_other_states + freedom) * std::sqrt(variance * runs);
}

/// Two or three samples say so little of their own spread that even a doubling would be in doubt.
/// Such a state borrows from others like it, which can raise its spread but never lower it.
estimate judge::steadied(estimate one) const {
  if (!has_few_samples(one) || m_with_few_samples < 3) return one;
  const double usual_noise = std::sqrt(m_noise_squares / static_cast<double>(m_with_few_samples));
  const auto samples = static_cast<double>(one.freedom + one.repeats.size());
  one.standard_error = std::max(one.standard_error, usual_noise / std::sqrt(samples));
  one.freedom += std::min(m_with_few_samples - 2, most_borrowed_freedom);
  return one;
}

ruling judge::by_drift(const estimate& base, const estimate& target, double size) {
  const double error = std::hypot(base.standard_error, target.standard_error);
  // Welch's degrees of freedom.
  const auto part = [](const estimate& one) {
    return squared(squared(one.standard_error)) /
           static_cast<double>(std::max<std::size_t>(one.freedom, 1));
  };
  const double welch = squared(squared(error)) / (part(base) + part(target));
  const auto freedom = static_cast<std::size_t>(welch < 1000 ? welch + 1e-9 : 1000);

  ruling result{.allowance = allowance(base, target)};
  const double half_width = quantile(shared_tail(), freedom) * error + result.allowance;
  if (base.value > 0 && target.value > 0) {
    result.interval = {.delta = std::expm1(size),
                       .low = std::expm1(size - half_width),
                       .high = std::expm1(std::min(size + half_width, 100.0))};
  }
  const double moved = std::abs(size);
  const double plain = std::abs(result.interval ? result.interval->delta : size);
  const double smallest = m_settings.smallest_change();
  const double near = m_settings.threshold.value_or(std::max(smallest, result.allowance / 2));
  result.threshold = near;
  if (moved > half_width && plain >= smallest) {
    result.found = size > 0 ? rose : fell;
  } else if (plain >= near ||
             moved + quantile(0.025, freedom) * error >= std::max(near, result.allowance)) {
    result.found = half_width > 2 * result.allowance || plain < near ? too_noisy : borderline;
  }
  return result;
}

ruling judge::operator()(const estimate& base, const estimate& target) {
  const double size = signed_size(base.value, target.value);
  const double delta = (target.value - base.value) / std::abs(base.value);
  ruling result{.threshold = m_settings.smallest_change()};
  if (m_settings.rule == rule::drift) {
    result = by_drift(steadied(base), steadied(target), size);
  } else if (std::abs(delta) >= m_settings.smallest_change() * (1 - 1e-12) &&
             std::abs(delta) > std::max(base.noise.value_or(0), target.noise.value_or(0))) {
    result.found = size > 0 ? rose : fell;
  }
  if (size == 0) {
    result.delta = 0;
  } else if (std::isfinite(delta)) {
    result.delta = delta;
  }
  return result;
}

std::string judge::method() const {
  const auto smallest = format_percent(m_settings.smallest_change());
  if (m_settings.rule == rule::classic) {
    return formatted("The classic rule: a change is at least {} and larger than both sides' noise.",
                     smallest);
  }
  std::string source = "by default 4% on a GPU, more for kernels of a few µs, and 5% on a CPU";
  if (m_repeat_freedom > 0) source = "taken from the repeated files";
  if (m_settings.drift) source = format_percent(*m_settings.drift);
  return formatted(
      "Separate runs drift, so a change must be at least {} and beyond the state's own uncertainty "
      "plus an allowance for drift ({}).",
      smallest, source);
}
}  // namespace photofinish::compare
