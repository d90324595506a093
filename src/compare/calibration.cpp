#include "compare/calibration.hpp"

#include "stats/sequential_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace photofinish::compare {
namespace {
struct pooled_state {
  state_calibration state;
  double squares = 0;
  double freedom = 0;
  double tick = 0;
  double least_threshold = 0;

  void add(const state_comparison& raced) {
    state.suite = raced.suite;
    state.id = raced.id;
    state.seconds = raced.value.base.value_or(0);
    ++state.races;
    if (raced.is_change()) ++state.false_alarms;
    if (raced.status == status::unresolved) ++state.unresolved;
    const auto degrees = static_cast<double>(raced.observations.size() - 2);
    squares += degrees * raced.spread * raced.spread;
    freedom += degrees;
    tick = raced.tick;
    if (raced.metric.name == metric_name(results::timer_kind::cuda_events)) {
      least_threshold = stats::threshold_for_events(0, state.seconds);
    }
  }

  state_calibration finish(std::size_t race_states) {
    state.spread = std::sqrt(squares / freedom);
    const stats::test_settings settings{.states = race_states, .threshold = 0, .tick = tick};
    state.smallest_change =
        std::max(least_threshold, stats::smallest_resolvable_change(state.spread, settings));
    return state;
  }
};
}  // namespace

bool calibration::has_too_many_alarms() const {
  return stats::breaks_the_promise(races_with_false_alarm, races);
}

calibration calibrate(std::span<const comparison> self_races) {
  calibration result{.hardware = self_races.back().hardware,
                     .threshold = self_races.back().threshold,
                     .races = self_races.size(),
                     .notes = self_races.back().notes};
  std::map<std::pair<std::string, results::state_id>, pooled_state> pools;
  std::vector<std::vector<double>> series;
  std::size_t same = 0;
  for (const auto& race : self_races) {
    result.seconds += race.seconds;
    same += race.count(status::same);
    if (std::ranges::any_of(race.states, &state_comparison::is_change)) {
      ++result.races_with_false_alarm;
    }
    for (const auto& state : race.states) {
      if (!state.was_judged()) continue;
      pools[{state.suite, state.id}].add(state);
      auto& ratios = series.emplace_back();
      for (const auto& round : state.observations) ratios.push_back(round.log_ratio);
    }
  }
  result.share_same = static_cast<double>(same) / static_cast<double>(series.size());
  result.lag_one = stats::lag_one_correlation(series);
  for (auto& [key, pool] : pools) result.states.push_back(pool.finish(pools.size()));
  std::ranges::stable_sort(result.states, {}, &state_calibration::smallest_change);
  return result;
}
}  // namespace photofinish::compare
