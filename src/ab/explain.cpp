#include "ab/explain.hpp"

#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace photofinish::ab {
namespace {
using compare::state_comparison;
using state_list = std::vector<state_comparison*>;

/// One note for each reason, however many states share it.
class omissions {
 public:
  explicit omissions(const compare::comparison& result) : m_name(result) {}

  void add(const state_comparison& state, const std::string& reason) {
    auto& [first, count] = m_by_reason[reason];
    if (count++ == 0) first = m_name(state);
  }

  void write(std::vector<std::string>& notes) const {
    for (const auto& [reason, states] : m_by_reason) {
      const auto& [first, count] = states;
      notes.push_back(formatted("Cannot explain {}{}: {}.", first,
                                count > 1 ? " and " + counted(count - 1, "more state") : "",
                                reason));
    }
  }

 private:
  report::state_namer m_name;
  std::map<std::string, std::pair<std::string, std::size_t>> m_by_reason;
};

/// Twice as fast is as large a change as twice as slow.
state_list most_changed_first(compare::comparison& result) {
  state_list changed;
  for (auto& state : result.states) {
    if (state.is_change()) changed.push_back(&state);
  }
  std::ranges::stable_sort(changed, std::greater{}, [](const state_comparison* state) {
    return std::pair(state->status == compare::status::slower,
                     std::abs(std::log1p(state->delta.value_or(0))));
  });
  return changed;
}

/// One side at a time, so that each has the GPU and its memory to itself.
void explain_in_suite(const suites::traceable_suite& suite, const state_list& states,
                      const suites::conditions& under, omissions& left_out) {
  std::vector<results::state_id> ids;
  for (const auto* state : states) ids.push_back(state->id);
  const auto base = suite.trace(results::side::base, ids, under);
  const auto target = suite.trace(results::side::target, ids, under);
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto& before = base[i].obstacle;
    const auto& after = target[i].obstacle;
    if (before.empty() && after.empty()) {
      states[i]->explanation =
          compare::explain({.base = base[i].operations, .target = target[i].operations});
    } else if (before == after) {
      left_out.add(*states[i], "on both sides, " + before);
    } else {
      if (!before.empty()) left_out.add(*states[i], "on base, " + before);
      if (!after.empty()) left_out.add(*states[i], "on target, " + after);
    }
  }
}
}  // namespace

void explain_changes(compare::comparison& result, const race::race& contest,
                     const race::race_settings& settings, const race::gpu_guard& guard) {
  std::map<std::string, const suites::traceable_suite*> traceable;
  for (const auto& lane : contest.lanes()) {
    if (lane.driver) traceable[lane.entered.spec.name] = lane.driver->as_traceable();
  }
  omissions left_out(result);
  std::map<std::string, state_list> chosen;
  std::size_t count = 0;
  for (auto* state : most_changed_first(result)) {
    if (traceable[state->suite] == nullptr) {
      left_out.add(*state, "only a suite that links the harness can be traced");
    } else if (!state->id.device) {
      left_out.add(*state, "a CPU-only state has no GPU work to trace");
    } else if (++count > most_explained_states) {
      left_out.add(*state, formatted("only the {} most changed states are traced; -b and -a pick "
                                     "others",
                                     most_explained_states));
    } else {
      chosen[state->suite].push_back(state);
    }
  }

  // The rounds have already noted the sides' warnings.
  const suites::conditions under{.budget_end = now() + settings.budget,
                                 .timeout = settings.step_timeout(),
                                 .environment = guard.environment(),
                                 .note = [](const std::string&) {}};
  for (const auto& [suite, states] : chosen) {
    progress::step(formatted("Explaining {} of {}", counted(states.size(), "state"), suite));
    try {
      // Another worker may still be timing the host.
      const auto turn = guard.take_turn(false, under.budget_end);
      if (!turn) throw suites::out_of_budget();
      explain_in_suite(*traceable[suite], states, under, left_out);
    } catch (const std::exception& error) {
      for (const auto* state : states) left_out.add(*state, error.what());
    }
  }
  progress::clear();
  left_out.write(result.notes);
}
}  // namespace photofinish::ab
