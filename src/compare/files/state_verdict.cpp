#include "compare/files/state_verdict.hpp"

#include "results/lookup.hpp"
#include "stats/blocks.hpp"
#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <set>

namespace photofinish::compare {
namespace {
using results::both_sides;
using results::direction;
using results::state_status;
using estimates = per_side<std::optional<estimate>>;

/// One that was measured if there is any, since a skipped state may not know its timer.
const sighting& typical(const matched_state& state) {
  for (const auto one : both_sides) {
    for (const auto& seen : state[one]) {
      if (seen.state->ending.status == state_status::measured) return seen;
    }
  }
  return state.base.empty() ? state.target.front() : state.base.front();
}

std::string time_metric(const matched_state& state) {
  return metric_name(typical(state).state->timer);
}

measure metric_of(const matched_state& state, const state_question& question) {
  return question.metric.value_or(measure{.name = time_metric(state)});
}

estimates estimates_of(const matched_state& state, const std::string& metric) {
  return {.base = estimate_of(state.base, metric), .target = estimate_of(state.target, metric)};
}

/// A failure in any repeat counts, and a skip only if every repeat skipped.
const results::state_ending* ending_of(const std::vector<sighting>& side) {
  for (const auto status : {state_status::failed, state_status::measured, state_status::skipped}) {
    for (const auto& seen : side) {
      if (seen.state->ending.status == status) return &seen.state->ending;
    }
  }
  return nullptr;
}

std::vector<double> distribution_of(const std::vector<sighting>& side) {
  std::vector<double> samples;
  for (const auto& seen : side) {
    for (const auto& round : seen.state->rounds) {
      std::ranges::copy(stats::all_samples(round), std::back_inserter(samples));
    }
  }
  return stats::even_quantiles(samples);
}

void add_figures(state_comparison& verdict, const matched_state& state, const estimates& found) {
  for (const auto one : both_sides) {
    const auto& known = found[one];
    const auto* ending = ending_of(state[one]);
    if (!known || ending == nullptr) continue;
    verdict.value[one] = known->value;
    verdict.noise[one] = known->noise;
    if (known->repeats.size() > 1) verdict.repeats[one] = known->repeats;
    if (known->metric->name == time_metric(state))
      verdict.distribution[one] = distribution_of(state[one]);
    verdict.elements[one] = ending->elements;
    verdict.bytes[one] = ending->bytes;
    verdict.peak_bandwidth = ending->peak_bandwidth;
  }
}

/// False if both sides measured the metric.
bool settle_unmeasured(state_comparison& verdict, const matched_state& state) {
  per_side<std::optional<results::state_ending>> endings;
  for (const auto one : both_sides) {
    const auto* ending = ending_of(state[one]);
    if (ending == nullptr) continue;
    auto& copy = endings[one].emplace(*ending);
    if (copy.status == state_status::measured && !verdict.value[one]) {
      copy = {.status = state_status::skipped, .reason = "it has no " + verdict.metric.name};
    }
  }
  auto& [base, target] = endings;
  // NVBench's CSV shows a failure as a skip with no reason, so this may well be no new failure.
  const bool may_have_failed =
      base && base->status == state_status::skipped && base->reason.empty();
  if (may_have_failed && target && target->status == state_status::failed)
    base->status = state_status::failed;
  for (auto* ending : {&base, &target}) {
    if (*ending && (*ending)->reason.empty()) (*ending)->reason = "the file gives no reason";
  }
  return verdict.settle_if_unmeasured(endings);
}

bool settle_by_digests(state_comparison& verdict, const matched_state& state) {
  per_side<std::set<std::string>> digests;
  for (const auto one : both_sides) {
    for (const auto& seen : state[one]) {
      if (!seen.state->ending.digest.empty()) digests[one].insert(seen.state->ending.digest);
    }
  }
  return verdict.settle_if_outputs_differ(digests);
}

std::string how_to_settle(const sighting& seen) {
  const auto& format = seen.file->format;
  if (!format.starts_with("NVBench") && !format.starts_with("photofinish")) {
    return "give several files a side, or race the two with photofinish ab";
  }
  std::vector<std::string> words{"photofinish", "ab", "-b", seen.state->id.benchmark};
  for (const auto& axis : seen.state->id.axes)
    words.insert(words.end(), {"-a", axis.name + "=" + axis.value});
  return std::string(command_follows) + shell_line(words);
}

void apply(const ruling& found, state_comparison& verdict, const sighting& seen) {
  using enum ruling::outcome;
  verdict.threshold = found.threshold;
  verdict.delta = found.delta;
  verdict.tested = found.interval;
  if (found.found == rose || found.found == fell) {
    const bool better = (found.found == rose) == (verdict.metric.better == direction::higher);
    verdict.status = better ? status::faster : status::slower;
  } else if (found.found == same) {
    verdict.status = status::same;
  } else {
    verdict.reason = (found.found == too_noisy
                          ? "too noisy to tell"
                          : formatted("may be drift of {}", format_percent(found.allowance))) +
                     "; " + how_to_settle(seen);
  }
}

void add_other_metrics(state_comparison& verdict, judge& rule, const matched_state& state) {
  const auto& seen = typical(state);
  for (const auto& figure : seen.state->figures) {
    const auto& metric = seen.file->metrics[figure.metric];
    if (metric.name == verdict.metric.name) continue;
    const auto [base, target] = estimates_of(state, metric.name);
    if (!base || !target || base->value == target->value) continue;
    const auto found = rule(*base, *target);
    if (found.found != ruling::outcome::rose && found.found != ruling::outcome::fell) continue;
    verdict.others.push_back(
        {.metric = {.name = metric.name, .unit = metric.unit, .better = metric.better},
         .value = {.base = base->value, .target = target->value},
         .delta = found.delta});
  }
}
}  // namespace

void teach(judge& rule, const matched_state& state, const state_question& question) {
  const auto [base, target] = estimates_of(state, metric_of(state, question).name);
  if (base && target) rule.learn(*base, *target);
}

state_comparison verdict_on(judge& rule, const matched_state& state,
                            const state_question& question) {
  state_comparison verdict{.id = typical(state).state->id,
                           .metric = metric_of(state, question),
                           .threshold = question.threshold};
  const auto found = estimates_of(state, verdict.metric.name);
  add_figures(verdict, state, found);
  if (settle_unmeasured(verdict, state) || settle_by_digests(verdict, state) || !found.base ||
      !found.target) {
    return verdict;
  }
  if (verdict.metric.name == time_metric(state) &&
      std::min(found.base->value, found.target->value) <= 0) {
    verdict.reason = "a time is not positive";
    return verdict;
  }
  apply(rule(*found.base, *found.target), verdict, typical(state));
  if (const auto time = estimate_of(state.target, time_metric(state)))
    verdict.check_plausibility(time->value);
  add_other_metrics(verdict, rule, state);
  return verdict;
}
}  // namespace photofinish::compare
