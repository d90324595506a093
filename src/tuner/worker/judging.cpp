#include "tuner/worker/judging.hpp"

#include "race/race.hpp"
#include "stats/sequential_test.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::tuner {
namespace {
using compare::state_comparison;
using compare::status;
using state_list = std::vector<const state_comparison*>;

struct all_decided : cannot_finish {
  all_decided() : cannot_finish("every verdict is certain") {}
};

bool base_runs(const state_comparison& state) {
  return state.value.base.has_value() && !state.failed.base;
}

/// Empty unless the cell refuses the winner. At the end its estimate counts, and until then only
/// what is certain.
std::string objection_of(const state_comparison& state, bool is_over) {
  const auto label = describe(state.id);
  if (state.status == status::only_base) return "it lacks " + label;
  if (state.is_broken() || state.status == status::skipped) {
    return formatted("{}: {} ({})", label, name(state.status), state.reason);
  }
  if (!state.tested) return "";
  const auto [delta, low, high] = *state.tested;
  if (state.status != status::slower && (is_over ? delta : low) <= state.threshold) return "";
  return formatted("{} takes {} longer, beyond the tolerance of {}", label, format_percent(delta),
                   format_percent(state.threshold));
}

/// The race's own test, on each round's mean over the cells.
stats::test_result judge_mean(const state_list& states, std::size_t rounds) {
  const auto count = static_cast<double>(states.size());
  std::vector<double> means(rounds);
  double upper_bound = 0;
  for (const auto* state : states) {
    for (std::size_t round = 0; round < rounds; ++round) {
      means[round] += state->observations[round].log_ratio / count;
    }
    upper_bound += std::log1p(state->tested.value_or(compare::change{}).high) / count;
  }
  auto test = stats::judge(means, {.states = 1, .threshold = least_gain});
  // Noisy cells go on after the others have settled, and only their own intervals show that.
  if (upper_bound < -least_gain) test.outcome = stats::finding::faster;
  return test;
}

void judge_times(const state_list& states, bool is_over, verdict& found) {
  std::size_t shared_rounds = stats::most_rounds;
  bool is_safe = true;
  for (const auto* state : states) {
    if (!state->tested) return;
    shared_rounds = std::min(shared_rounds, state->observations.size() / 2 * 2);
    is_safe &= state->status != status::unresolved || state->tested->high < state->threshold;
  }
  const auto test = judge_mean(states, shared_rounds);
  if (!is_over && (!is_safe || test.outcome == stats::finding::unresolved)) return;
  found.cause.clear();
  if (test.outcome == stats::finding::faster) {
    found.finding = finding::faster;
  } else if (test.outcome == stats::finding::slower || test.estimate > most_mean_loss) {
    found.finding = finding::slower;
    found.cause =
        formatted("it takes {} longer on average", format_percent(std::expm1(test.estimate)));
  } else {
    found.finding = finding::no_worse;
  }
}

verdict judge_group(const std::string& group, const race_order& ordered,
                    const compare::comparison& result, bool is_over) {
  verdict found{.cause = result.unfinished.empty()
                             ? "the budget ran out in the race; raise --budget"
                             : result.unfinished};
  std::map<std::string, const state_comparison*> by_key;
  for (const auto& state : result.states) by_key.try_emplace(key_of(state.id), &state);

  state_list states;
  std::string refusal;
  for (const auto& [key, cell] : ordered.cells) {
    if (cell.group != group) continue;
    if (!by_key.contains(key)) return found;
    const auto& state = *by_key[key];
    const bool is_settled = state.status != status::unresolved;
    // Base need not run at a size that the tuner made up.
    if (is_settled && !base_runs(state) && (state.failed.base || !state.failed.target)) {
      if (cell.is_unseen) {
        ++found.unusable_cells;
        continue;
      }
      return {.cause = formatted("base no longer runs {}: {}", describe(state.id), state.reason)};
    }
    states.push_back(&state);
    found.rounds = std::max(found.rounds, state.observations.size());
    if (refusal.empty()) refusal = objection_of(state, is_over && !cell.is_bystander);
    if (state.delta && state.value.base && state.value.target) {
      found.cells.push_back({.label = describe(state.id),
                             .is_unseen = cell.is_unseen,
                             .base = *state.value.base,
                             .target = *state.value.target,
                             .speedup = 1 / (1 + *state.delta)});
    }
  }
  if (refusal.empty()) {
    judge_times(states, is_over, found);
  } else {
    found.finding = finding::refused;
    found.cause = refusal;
  }
  return found;
}

verdicts judge_all(const race_order& ordered, const compare::comparison& result, bool is_over) {
  verdicts found;
  for (const auto& [key, cell] : ordered.cells) {
    if (found.contains(cell.group)) continue;
    found[cell.group] = judge_group(cell.group, ordered, result, is_over);
  }
  return found;
}

std::vector<race::entry> entries_for(const race_order& ordered) {
  std::vector<race::entry> entries;
  for (const auto& arguments : ordered.selections) {
    auto spec = spec_of(ordered.target, arguments);
    if (!entries.empty()) spec.name += unseen_suffix;
    spec.programs.base = command_of(ordered.base, arguments);
    spec.logs.base = ordered.base.log;
    entries.push_back({.spec = spec,
                       .description = {.name = spec.name},
                       .threshold_for = [](const std::string&) { return std::nullopt; }});
  }
  return entries;
}
}  // namespace

verdicts race_and_judge(const race_order& ordered, race::gpu_guard& guard) {
  race::race contest(entries_for(ordered),
                     {.budget = ordered.budget,
                      .timeout = ordered.timeout,
                      .threshold = ordered.tolerance,
                      .seed = ordered.seed,
                      .progress_prefix = "Confirming: "},
                     guard);
  std::size_t rounds = 0;
  contest.run([&] {
    if (!stats::is_look(++rounds)) return;
    const auto so_far = judge_all(ordered, contest.fill({}), false);
    const auto is_open = [](const auto& one) { return one.second.finding == finding::undecided; };
    if (std::ranges::none_of(so_far, is_open)) throw all_decided();
  });
  sleep_until(0);  // The race keeps an interrupt to itself.
  const auto result = contest.fill({});
  if (result.unfinished.starts_with(race::no_idle_gpu)) throw cannot_finish(result.unfinished);
  return judge_all(ordered, result, true);
}
}  // namespace photofinish::tuner
