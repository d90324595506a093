#pragma once

#include "stats/estimators.hpp"

#include <array>
#include <limits>

namespace photofinish::stats {
/// How well the mean of a growing series is known. Every call takes constant time.
class mean_precision {
 public:
  void add(double value) {
    m_moments.add(value);
    m_totals.push_back(m_totals.back() + value);
  }

  const running_moments& moments() const { return m_moments; }

  /// Half the width of a 95% interval, over the mean; infinite for fewer than two values.
  /// Neighbouring samples are often alike, so this is the wider of two estimates: from the samples
  /// themselves, and from the means of ten consecutive groups of them.
  double relative_error() const {
    const std::size_t count = m_moments.count();
    if (count < 2) return std::numeric_limits<double>::infinity();
    const std::size_t groups = std::min<std::size_t>(count, 10);
    running_moments group_means;
    for (std::size_t group = 0; group < groups; ++group) {
      const auto first = group * count / groups;
      const auto end = (group + 1) * count / groups;
      group_means.add((m_totals[end] - m_totals[first]) / static_cast<double>(end - first));
    }
    const double half_width = std::max(half_width_of(m_moments), half_width_of(group_means));
    return m_moments.mean() == 0 ? 0 : half_width / m_moments.mean();
  }

 private:
  static double half_width_of(const running_moments& values) {
    // Student's 97.5% quantiles for 1 to 9 degrees of freedom; the formula is within 0.3% beyond.
    constexpr std::array quantiles{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    const std::size_t freedom = values.count() - 1;
    const double quantile = freedom <= quantiles.size()
                                ? quantiles[freedom - 1]
                                : 1.96 + 2.4 / (static_cast<double>(freedom) - 1);
    return quantile * values.standard_deviation() / std::sqrt(static_cast<double>(values.count()));
  }

  running_moments m_moments;
  std::vector<double> m_totals{0};
};
}  // namespace photofinish::stats
