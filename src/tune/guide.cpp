#include "tune/guide.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace photofinish::tune {
namespace {
constexpr std::size_t most_modelled = 128;  // the cost grows with its cube
constexpr std::size_t most_awaited = 64;
constexpr std::size_t most_drawn = 600;
constexpr std::size_t opening_trials = 6;  // that work, before the model has a say
constexpr std::size_t opening_candidates = 30;
constexpr int weight_samples = 3;
constexpr int steps_per_sample = 60;

double normal_share_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// Over the best so far, whose merit is 0.
double expected_gain(prediction guess) {
  const double z = guess.mean / guess.deviation;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return guess.deviation * (z * normal_share_below(z) + density);
}

/// Stretches the differences near the best and squeezes those far below it, so that a variant ten
/// times slower does not hide a gain of 1%. `scores` descend.
std::vector<double> merits_of(const std::vector<double>& scores) {
  const auto loss = [&](double score) { return 1 - score / scores.front(); };
  const double scale = std::max(0.01, loss(scores[scores.size() / 2]));
  std::vector<double> merits(scores.size());
  std::ranges::transform(scores, merits.begin(),
                         [&](double score) { return -std::log1p(loss(score) / scale); });
  return merits;
}

/// Keeps the first half of `most`, and the rest at random, in their order.
template <typename Item>
void thin_out(std::vector<Item>& items, std::size_t most, std::mt19937_64& random) {
  if (items.size() <= most) return;
  std::vector<Item> kept(items.begin(), items.begin() + most / 2);
  std::sample(items.begin() + most / 2, items.end(), std::back_inserter(kept), most - most / 2,
              random);
  items = std::move(kept);
}

/// A step of any size, small ones being likelier.
void move_knob(const knob& its, std::int64_t& value, std::mt19937_64& random) {
  const auto count = std::ssize(its.values);
  const auto at = std::ranges::lower_bound(its.values, value) - its.values.begin();
  const auto step =
      static_cast<std::ptrdiff_t>(std::pow(count, std::uniform_real_distribution<>()(random)));
  value = its.values[std::clamp<std::ptrdiff_t>(random() % 2 == 0 ? at + step : at - step, 0,
                                                count - 1)];
}
}  // namespace

guide::guide(const space& variants, std::mt19937_64& random)
    : m_space(variants), m_random(random), m_features(features_of(variants)) {}

void guide::learn(const variant& tried, const scores& result) {
  m_awaited.erase(tried);
  auto& kept = m_results[tried] = result;
  std::erase_if(
      kept, [](const auto& group) { return !std::isfinite(group.second) || group.second <= 0; });
  for (const auto& group : kept) {
    if (m_groups.contains(group.first)) continue;
    m_groups.emplace(group.first,
                     group_models{gaussian_process(m_features), gaussian_process(m_features)});
  }
}

std::optional<variant> guide::choose(untried& left) {
  if (!m_groups.empty()) {
    auto& [group, models] = *std::next(m_groups.begin(), m_turn++ % m_groups.size());
    if (const auto seen = evidence_of(group); seen.scores.size() >= opening_trials) {
      const auto candidates = candidates_near(seen, left);
      if (candidates.empty()) return std::nullopt;
      const auto promise = promise_of(candidates, seen, models);
      return candidates[std::ranges::max_element(promise) - promise.begin()];
    }
  }
  const auto candidates = left.some(opening_candidates);
  return candidates.empty() ? std::nullopt : std::optional(most_novel(candidates));
}

guide::evidence guide::evidence_of(const std::string& group) {
  std::vector<std::pair<double, const variant*>> worked;
  std::vector<const variant*> failed;
  for (const auto& [tried, result] : m_results) {
    if (const auto score = result.find(group); score != result.end()) {
      worked.emplace_back(score->second, &tried);
    } else {
      failed.push_back(&tried);
    }
  }
  std::ranges::stable_sort(worked, std::greater(), [](const auto& each) { return each.first; });
  std::ranges::shuffle(failed, m_random);
  failed.resize(std::min(failed.size(), most_modelled / 2));
  thin_out(worked, most_modelled - failed.size(), m_random);
  evidence seen;
  for (const auto& [score, tried] : worked) {
    seen.variants.push_back(*tried);
    seen.scores.push_back(score);
  }
  for (const auto* tried : failed) seen.variants.push_back(*tried);
  return seen;
}

std::vector<variant> guide::candidates_near(const evidence& seen, untried& left) {
  auto candidates = left.some(most_drawn);
  if (candidates.size() < most_drawn && left.is_listed()) return candidates;
  candidates.resize(std::min(candidates.size(), most_drawn / 2));
  std::set<variant> near;
  std::geometric_distribution<std::size_t> few(0.4);
  for (std::size_t attempt = 0; attempt < 2 * most_drawn && near.size() < most_drawn; ++attempt) {
    auto moved = seen.variants[few(m_random) % seen.scores.size()];
    for (auto moves = few(m_random) + 1; moves > 0; --moves) {
      const auto k = m_random() % moved.size();
      move_knob(m_space.knobs[k], moved[k], m_random);
    }
    if (left.has(moved)) near.insert(std::move(moved));
  }
  candidates.insert(candidates.end(), near.begin(), near.end());
  return candidates;
}

/// The one whose values have been used least, so that the first trials cover every knob's range.
variant guide::most_novel(const std::vector<variant>& candidates) const {
  constexpr std::size_t most_parts = 6;
  const auto part_of = [&](const variant& values, std::size_t k) {
    const auto& all = m_space.knobs[k].values;
    return (std::ranges::lower_bound(all, values[k]) - all.begin()) * most_parts / all.size();
  };
  std::vector<std::array<int, most_parts>> uses(m_space.knobs.size());
  const auto count = [&](const variant& values) {
    for (std::size_t k = 0; k < uses.size(); ++k) ++uses[k][part_of(values, k)];
  };
  for (const auto& result : m_results) count(result.first);
  std::ranges::for_each(m_awaited, count);
  return std::ranges::min(candidates, {}, [&](const variant& values) {
    int total = 0;
    for (std::size_t k = 0; k < uses.size(); ++k) total += uses[k][part_of(values, k)];
    return total;
  });
}

std::vector<double> guide::promise_of(const std::vector<variant>& candidates, const evidence& seen,
                                      group_models& models) {
  const feature_table offered(m_features, candidates);
  auto merits = merits_of(seen.scores);
  auto variants = seen.variants;
  std::sample(m_awaited.begin(), m_awaited.end(), std::back_inserter(variants), most_awaited,
              m_random);
  const feature_table known(m_features, variants);

  std::vector<double> promise(candidates.size());
  for (int sample = 0; sample < weight_samples; ++sample) {
    models.speed.resample(known, merits, steps_per_sample, m_random);
    const auto guesses = models.speed.predict(known, merits, offered);
    for (std::size_t c = 0; c < promise.size(); ++c) promise[c] += expected_gain(guesses[c]);
  }
  if (merits.size() == seen.variants.size()) return promise;

  std::vector<double> outcomes(seen.scores.size(), 1);
  outcomes.resize(seen.variants.size(), -1);
  const feature_table finished(m_features, seen.variants);
  models.success.resample(finished, outcomes, steps_per_sample, m_random);
  const auto guesses = models.success.predict(finished, outcomes, offered);
  for (std::size_t c = 0; c < promise.size(); ++c) {
    promise[c] *= std::pow(normal_share_below(guesses[c].mean / guesses[c].deviation), 2);
  }
  return promise;
}
}  // namespace photofinish::tune
