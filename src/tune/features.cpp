#include "tune/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace photofinish::tune {
namespace {
using enum feature::effect;
constexpr std::size_t most_products = 28;

double logarithm(std::int64_t value) { return std::log(static_cast<double>(value)); }
double log_span(const knob& sized) {
  return logarithm(sized.values.back()) - logarithm(sized.values.front());
}
bool is_size(const knob& each) { return each.values.size() > 2 && each.values.front() > 0; }
bool is_power_of_two(std::int64_t value) {
  return std::has_single_bit(static_cast<std::uint64_t>(value));
}
int twos_in(std::int64_t value) { return std::countr_zero(static_cast<std::uint64_t>(value)); }

/// For a size, halfway between its rank and its logarithm: both ends of a long range matter.
double place_of(const knob& its, std::int64_t value) {
  const auto rank =
      static_cast<double>(std::ranges::lower_bound(its.values, value) - its.values.begin()) /
      static_cast<double>(its.values.size() - 1);
  if (!is_size(its) || log_span(its) <= 0) return rank;
  return std::lerp(rank, (logarithm(value) - logarithm(its.values.front())) / log_span(its), 0.5);
}

void add_own_features(const knob& its, std::size_t k, std::vector<feature>& all) {
  const auto count = static_cast<double>(its.values.size());
  if (count < 2) return;
  const auto place = [&its, k](const variant& values) { return place_of(its, values[k]); };
  all.push_back({place, unordered, count == 2 ? 0.2 : 0.2 / count});
  if (count == 2) return;
  all.push_back({place, smooth, 0.7});
  all.push_back({place, rough, 0.1});
  if (!is_size(its) || std::ranges::all_of(its.values, is_power_of_two)) return;
  all.push_back(
      {[k](const variant& values) { return is_power_of_two(values[k]) ? 1.0 : 0.0; }, rough, 0.03});
  const int fewest = twos_in(std::ranges::min(its.values, {}, twos_in));
  all.push_back({[k, fewest](const variant& values) {
                   return std::min(twos_in(values[k]) - fewest, 2) / 2.0;
                 },
                 rough, 0.03});
}
}  // namespace

std::vector<feature> features_of(const space& variants) {
  const auto& knobs = variants.knobs;
  std::vector<feature> all;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t b = 0; b < knobs.size(); ++b) {
    add_own_features(knobs[b], b, all);
    for (std::size_t a = 0; a < b && pairs.size() < most_products; ++a) {
      if (is_size(knobs[a]) && is_size(knobs[b])) pairs.emplace_back(a, b);
    }
  }
  for (const auto& [a, b] : pairs) {
    const double span = std::max(log_span(knobs[a]) + log_span(knobs[b]), 1e-6);
    all.push_back({[a = a, b = b, span](const variant& values) {
                     return (logarithm(values[a]) + logarithm(values[b])) / span;
                   },
                   smooth, 0.3 / std::sqrt(static_cast<double>(pairs.size()))});
  }
  // Each of many knobs is likely to matter less than each of few.
  for (auto& each : all) each.usual_weight *= 4 / static_cast<double>(knobs.size());
  return all;
}
}  // namespace photofinish::tune
