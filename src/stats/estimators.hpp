#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

/// Header-only, so that the harness can use them without Boost. None takes an empty sample.
namespace photofinish::stats {
inline double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

inline double mean(std::span<const double> values) {
  return sum(values) / static_cast<double>(values.size());
}

inline double squared_deviations(std::span<const double> values) {
  const double centre = mean(values);
  double total = 0;
  for (const double value : values) total += (value - centre) * (value - centre);
  return total;
}

/// With the n - 1 divisor; 0 for one value.
inline double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return 0;
  return std::sqrt(squared_deviations(values) / static_cast<double>(values.size() - 1));
}

inline std::vector<double> sorted(std::span<const double> values) {
  std::vector<double> ordered(values.begin(), values.end());
  std::ranges::sort(ordered);
  return ordered;
}

/// The nearest value of an ascending sample, with no interpolation.
inline double quantile_of_sorted(std::span<const double> ordered, double share) {
  return ordered[static_cast<std::size_t>(
      std::lround(share * static_cast<double>(ordered.size() - 1)))];
}

inline double median(std::span<const double> values) {
  const auto ordered = sorted(values);
  return std::midpoint(ordered[(ordered.size() - 1) / 2], ordered[ordered.size() / 2]);
}

/// Enough of a sample to draw it: up to 41 evenly spaced quantiles, from its least to its greatest.
inline std::vector<double> even_quantiles(std::span<const double> values) {
  constexpr std::size_t steps = 40;
  auto ordered = sorted(values);
  if (ordered.size() <= steps) return ordered;
  std::vector<double> quantiles(steps + 1);
  for (std::size_t step = 0; step <= steps; ++step) {
    quantiles[step] = quantile_of_sorted(ordered, static_cast<double>(step) / steps);
  }
  return quantiles;
}

/// The mean without the lowest and the highest fifth: of three to five values, one at each end.
inline double trimmed_mean(std::span<const double> values) {
  const auto ordered = sorted(values);
  const auto cut = (ordered.size() + 2) / 5;
  return mean(std::span(ordered).subspan(cut, ordered.size() - 2 * cut));
}

struct line_fit {
  double slope;
  double r_squared;  // 1 if the values are all equal
};

/// Least squares of two or more values against their positions.
inline line_fit fit_line(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double position_squares = count * (count * count - 1) / 12;
  double products = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    products += (static_cast<double>(i) - (count - 1) / 2) * values[i];
  }
  const double squares = squared_deviations(values);
  return {.slope = products / position_squares,
          .r_squared = squares == 0 ? 1 : products * products / position_squares / squares};
}

/// Mean and deviation of a growing sample, by Welford's update.
class running_moments {
 public:
  void add(double value) {
    const double before = value - m_mean;
    m_mean += before / static_cast<double>(++m_count);
    m_squares += before * (value - m_mean);
  }

  std::size_t count() const { return m_count; }
  double mean() const { return m_mean; }
  double sum() const { return m_mean * static_cast<double>(m_count); }
  double standard_deviation() const {
    return m_count < 2 ? 0 : std::sqrt(m_squares / static_cast<double>(m_count - 1));
  }

 private:
  std::size_t m_count = 0;
  double m_mean = 0;
  double m_squares = 0;
};
}  // namespace photofinish::stats
