#include "stats/tail.hpp"

#include "stats/estimators.hpp"

#include <algorithm>

namespace photofinish::stats {
namespace {
constexpr std::size_t fewest_samples = 100;

/// Samples over the median of their own round, which takes out drift and per-process offsets.
struct relative_samples {
  std::vector<double> ordered;
  std::vector<double> round_maxima;

  explicit relative_samples(std::span<const std::vector<double>> rounds) {
    for (const auto& samples : rounds) {
      const double typical = median(samples);
      if (typical <= 0) continue;
      for (const double sample : samples) ordered.push_back(sample / typical);
      round_maxima.push_back(std::ranges::max(samples) / typical);
    }
    std::ranges::sort(ordered);
  }

  double tail() const { return quantile_of_sorted(ordered, tail_quantile); }

  bool reaches_past(const relative_samples& other, double margin) const {
    // A side that is already erratic needs a wider margin.
    const double others_reach = quantile_of_sorted(other.ordered, 0.99) - 1;
    const double limit = 1 + 2 * others_reach + margin;
    const auto rounds = std::ranges::count_if(round_maxima, [&](double r) { return r > limit; });
    return tail() > limit && 2 * rounds >= std::ssize(round_maxima);
  }
};
}  // namespace

std::optional<tail_ratios> moved_tail(std::span<const std::vector<double>> base,
                                      std::span<const std::vector<double>> target,
                                      double threshold) {
  const relative_samples before(base);
  const relative_samples after(target);
  if (std::min(before.ordered.size(), after.ordered.size()) < fewest_samples) return std::nullopt;
  const double margin = std::max(0.05, 3 * threshold);
  if (!after.reaches_past(before, margin) && !before.reaches_past(after, margin)) {
    return std::nullopt;
  }
  return tail_ratios{.base = before.tail(), .target = after.tail()};
}
}  // namespace photofinish::stats
