#include "compare/comparison.hpp"

#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace photofinish::compare {
namespace {
int urgency(const state_comparison& state) {
  if (state.accepted) return 2;
  if (state.is_regression()) return state.is_broken() ? 0 : 1;
  if (state.leaves_race_unfinished || state.implausible) return 2;
  if (state.is_skipped_by_both()) return 100;
  if (state.fails_on_both()) return 9;  // beside the skipped: it says nothing of the change
  constexpr std::array rest{status::faster,     status::wrong_output, status::failed,
                            status::unresolved, status::only_base,    status::only_target,
                            status::skipped};
  return 3 + static_cast<int>(std::ranges::find(rest, state.status) - rest.begin());
}

/// Among states that are equally urgent.
double weight(const state_comparison& state) {
  if (state.status == status::same) return state.others.empty() && !state.tail ? 0 : 1;
  return std::abs(state.delta.value_or(0));
}
}  // namespace

const char* name(status of) {
  return std::array{
      "slower",      "faster",  "same",   "unresolved",  "only_base",
      "only_target", "skipped", "failed", "wrong_output"}[static_cast<std::size_t>(of)];
}

const char* name(verdict of) {
  return std::array{"regression", "improvement", "unchanged",
                    "unresolved"}[static_cast<std::size_t>(of)];
}

const char* name(accepted_by of) { return of == accepted_by::label ? "label" : "flag"; }

const char* name(source of) { return of == source::race ? "race" : "files"; }

std::string race_method(double threshold) {
  return formatted(
      "A paired sequential test over rounds of fresh processes. A change is beyond chance and at "
      "least {} (and 0.25 µs of GPU time); 'same' is shown to be within that. Identical code "
      "reports any change in at most 5% of races.",
      format_percent(threshold));
}

bool comparison::hides(const state_comparison& state) const {
  const auto is_small = [&](std::optional<double> delta) {
    return delta && std::abs(*delta) < hide_below;
  };
  return is_small(state.delta) && !state.implausible &&
         std::ranges::all_of(state.others, is_small, &moved_metric::delta);
}

std::map<std::string, double> comparison::geometric_means() const {
  std::map<std::string, std::pair<double, double>> totals;
  for (const auto& state : states) {
    if (!state.delta || state.value.base <= 0 || state.value.target <= 0) continue;
    auto& [logs, count] = totals[state.suite];
    logs += std::log1p(*state.delta);
    ++count;
  }
  std::map<std::string, double> means;
  for (const auto& [suite, total] : totals) means[suite] = std::expm1(total.first / total.second);
  return means;
}

verdict comparison::verdict() const {
  if (saved_verdict) return *saved_verdict;
  if (std::ranges::any_of(states, &state_comparison::is_regression)) return verdict::regression;
  if (!unfinished.empty()) return verdict::unresolved;
  if (count(status::faster) > 0) return verdict::improvement;
  return count(status::unresolved) > 0 ? verdict::unresolved : verdict::unchanged;
}

bool comparison::lacks_only_confirmation() const {
  bool is_the_reason = false;
  std::map<std::string, bool> suite_runs;
  for (const auto& state : states) {
    if (state.leaves_race_unfinished && !state.awaits_confirmation()) return false;
    is_the_reason |= state.awaits_confirmation() && unfinished.ends_with(state.reason);
    suite_runs[state.suite] |= !state.failed.base || !state.failed.target;
  }
  return is_the_reason &&
         (shard || std::ranges::all_of(suite_runs, [](const auto& suite) { return suite.second; }));
}

std::size_t comparison::count(status wanted) const {
  return static_cast<std::size_t>(std::ranges::count(states, wanted, &state_comparison::status));
}

std::size_t comparison::rounds() const {
  std::size_t most = 0;
  for (const auto& state : states) most = std::max(most, state.observations.size());
  return most;
}

std::vector<const state_comparison*> comparison::by_importance() const {
  // Sorting by keys of their own spares a large suite a cache miss for each comparison.
  std::vector<std::tuple<int, double, const state_comparison*>> keyed;
  keyed.reserve(states.size());
  for (const auto& state : states) keyed.emplace_back(urgency(state), -weight(state), &state);
  std::ranges::sort(keyed);
  std::vector<const state_comparison*> ordered(keyed.size());
  std::ranges::transform(keyed, ordered.begin(), [](const auto& key) { return std::get<2>(key); });
  return ordered;
}

comparison with_slowdowns_accepted(comparison result) {
  const auto accept = [&](accepted_by means, const auto& covers) {
    for (auto& state : result.states) {
      const bool is_slowdown = state.status == status::slower || state.awaits_confirmation();
      if (is_slowdown && (covers(state.id.benchmark) || covers(state.suite)))
        state.accepted = means;
    }
  };
  if (!result.acceptance.label.empty()) {
    accept(accepted_by::label, [](const std::string&) { return true; });
  }
  for (const auto& pattern : result.acceptance.patterns) {
    accept(accepted_by::flag, whole_name_matcher(pattern));
  }
  return result;
}
}  // namespace photofinish::compare
