#include "stats/distributions.hpp"

#include "stats/estimators.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace photofinish::stats {
namespace {
using plain_doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Element u counts the orderings of the two samples that have u inversions. These are the
/// coefficients of the Gaussian binomial: the product over i of (1 - q^(n+i)) / (1 - q^i).
std::vector<double> inversion_counts(std::size_t m, std::size_t n) {
  std::vector<double> counts(m * n + 1);
  counts[0] = 1;
  for (std::size_t i = 1; i <= m; ++i) {
    for (auto u = counts.size() - 1; u >= n + i; --u) counts[u] -= counts[u - n - i];
    for (auto u = i; u < counts.size(); ++u) counts[u] += counts[u - i];
  }
  return counts;
}
}  // namespace

double upper_t_quantile(double tail, std::size_t degrees_of_freedom) {
  // Every state of a race asks for the same few values.
  thread_local std::map<std::pair<double, std::size_t>, double> known;
  const auto [entry, is_new] = known.try_emplace({tail, degrees_of_freedom});
  if (is_new) {
    const boost::math::students_t_distribution<double, plain_doubles> t(
        static_cast<double>(degrees_of_freedom));
    entry->second = quantile(complement(t, tail));
  }
  return entry->second;
}

double rank_p_value(std::span<const double> high, std::span<const double> low) {
  std::size_t inversions = 0;
  for (const double value : high) {
    inversions += std::ranges::count_if(low, [&](double other) { return other >= value; });
  }
  const auto counts = inversion_counts(high.size(), low.size());
  return std::min(1.0, 2 * sum(std::span(counts).first(inversions + 1)) / sum(counts));
}

double binomial_tail(std::size_t events, std::size_t trials, double rate) {
  if (events == 0) return 1;
  return boost::math::ibeta(static_cast<double>(events), static_cast<double>(trials - events + 1),
                            rate, plain_doubles{});
}
}  // namespace photofinish::stats
