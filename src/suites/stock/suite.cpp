#include "suites/stock/suite.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::suites {
namespace {
// More would let the GPU drift between a state's two sides; fewer would mostly start processes.
constexpr std::size_t most_states_per_process = 100;

/// After some CUDA errors every later state of the process fails too.
bool may_be_anothers_fault(const results::state_ending& ending) {
  return ran_out_of_memory(ending) || (ending.status == results::state_status::failed &&
                                       lower_case(ending.reason).find("cuda") != std::string::npos);
}
}  // namespace

std::vector<stock_suite::batch> stock_suite::batches_of(const batch& states) const {
  std::vector<batch> shared;
  std::vector<batch> alone;
  for (const auto state : states) {
    if (m_need_room.contains(state)) {
      alone.push_back({state});
      continue;
    }
    if (shared.empty() || shared.back().size() == most_states_per_process) shared.emplace_back();
    shared.back().push_back(state);
  }
  shared.insert(shared.end(), alone.begin(), alone.end());
  return shared;
}

void stock_suite::isolate(side one, const batch& states, const stock_run& broken,
                          const conditions& under, side_results& results) {
  const auto cut =
      states.begin() + static_cast<std::ptrdiff_t>(broken.suspect.value_or(states.size() / 2));
  const auto rest = broken.suspect ? cut + 1 : cut;
  for (const batch& part :
       {batch(cut, rest), batch(states.begin(), cut), batch(rest, states.end())}) {
    measure(one, part, under, results);
  }
  const auto failed = [&](std::size_t state) {
    return results[state].ending.status == results::state_status::failed;
  };
  if (!broken.failure || std::ranges::any_of(states, failed)) return;
  if (broken.suspect && ran_out_of_memory(broken.failure->as_result().ending)) {
    m_need_room.insert(*cut);
  }
  under.note(formatted("Suite {}, on {}: a process {}, but its states ran well in further ones.",
                       m_spec.name, name(one), broken.failure->what()));
}

void stock_suite::measure(side one, const batch& states, const conditions& under,
                          side_results& results) {
  if (states.empty()) return;
  positions listed;
  for (const auto state : states) listed.push_back(m_states[state].position[one].value_or(0));
  const auto& cannot_start = m_cannot_start[one];
  const auto run = cannot_start ? stock_run{.failure = cannot_start}
                                : run_stock_process(m_spec, one, *m_programs[one], listed, under);
  if (run.failure) {
    if (states.size() > 1 && !cannot_start) return isolate(one, states, run, under, results);
    for (const auto state : states) results[state] = run.failure->as_result();
    return;
  }

  batch doubtful;
  for (std::size_t at = 0; at < states.size(); ++at) {
    const auto& result = results[states[at]] = run.states[at];
    if (result.ending.status == results::state_status::measured) {
      // Only a result shows that a benchmark is CPU-only.
      auto& state = m_states[states[at]];
      state.timer = run.timers[at];
      if (state.timer == results::timer_kind::cpu_clock) state.id.device.reset();
    }
    if (states.size() > 1 && may_be_anothers_fault(result.ending)) doubtful.push_back(states[at]);
  }
  if (doubtful.empty()) return;
  const auto first = doubtful.front();
  const bool lacked_memory = ran_out_of_memory(results[first].ending);
  measure(one, {first}, under, results);
  if (lacked_memory && !ran_out_of_memory(results[first].ending)) {
    m_need_room.insert(first);
    under.note(formatted("Suite {}: states that ran out of memory after others were run alone.",
                         m_spec.name));
  }
  measure(one, {doubtful.begin() + 1, doubtful.end()}, under, results);
}

void stock_suite::run_round(const round_plan& plan, const conditions& under) {
  for (const auto& states : batches_of(plan.states)) {
    per_side<side_results> measured;
    for (const auto one : results::in_order(plan.lead)) {
      auto own = states;
      std::erase_if(own, [&](std::size_t state) { return !m_states[state].position[one]; });
      measure(one, own, under, measured[one]);
    }
    for (const auto state : states) {
      results::state_round round{.lead = plan.lead};
      for (const auto one : results::both_sides) {
        if (measured[one].contains(state)) round.sides[one] = std::move(measured[one][state]);
      }
      if (!plan.deliver(state, std::move(round))) return;
    }
  }
}
}  // namespace photofinish::suites
