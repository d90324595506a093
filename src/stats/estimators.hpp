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

/// The mean without the lowest and the highest fifth: of three to five values, one at each end.
inline double trimmed_mean(std::span<const double> values) {
  const auto ordered = sorted(values);
  const auto cut = (ordered.size() + 2) / 5;
  return mean(std::span(ordered).subspan(cut, ordered.size() - 2 * cut));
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
