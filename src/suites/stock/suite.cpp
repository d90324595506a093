#include "suites/stock/suite.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::suites {
namespace {
// More would let the GPU drift between a state's two sides; fewer would mostly start processes.
constexpr std::size_t most_states_per_process = 100;
// A crash that both sides are equally prone to seldom hits one of them this often first.
constexpr int most_crashes_in_company = 4;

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
                          const side_failure& failure, const conditions& under,
                          side_results& results) {
  const auto cut =
      states.begin() + static_cast<std::ptrdiff_t>(broken.suspect.value_or(states.size() / 2));
  const auto rest = broken.suspect ? cut + 1 : cut;
  if (broken.suspect && failure.timeout > 0) {
    // Confirming each hang would soon use up the budget.
    results[*cut] = failure.as_result();
  } else {
    measure(one, {cut, rest}, under, results);
  }
  measure(one, {states.begin(), cut}, under, results);
  measure(one, {rest, states.end()}, under, results);
  const auto failed = [&](std::size_t state) {
    return results[state].ending.status == results::state_status::failed;
  };
  if (std::ranges::any_of(states, failed)) return;

  if (ran_out_of_memory(failure.as_result().ending)) {
    if (broken.suspect) make_room_for(*cut, under);
  } else if (++m_crashes_in_company[one] >= most_crashes_in_company &&
             m_crashes_in_company[other(one)] == 0) {
    results[*cut] = failure.as_result();
    results[*cut].ending.reason += ", again and again after other states, though not alone";
  } else {
    under.note(
        formatted("Suite {}, on {}: a process crashed, but its states ran well in smaller "
                  "groups. See its log.",
                  m_spec.name, name(one)));
  }
}

void stock_suite::make_room_for(std::size_t state, const conditions& under) {
  m_need_room.insert(state);
  under.note(formatted("Suite {}: states that ran out of memory after others were run alone.",
                       m_spec.name));
}

void stock_suite::measure(side one, const batch& states, const conditions& under,
                          side_results& results, int retries) {
  if (states.empty()) return;
  positions listed;
  for (const auto state : states) listed.push_back(m_states[state].position[one].value_or(0));
  const auto& cannot_start = m_cannot_start[one];
  const auto run = cannot_start ? stock_run{.failure = cannot_start}
                                : run_stock_process(m_spec, one, *m_programs[one], listed, under);
  if (run.failure) {
    if (states.size() > 1 && !cannot_start && !m_programs[one]->fails_as_a_whole())
      return isolate(one, states, run, *run.failure, under, results);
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
  // One sticky error fails all that follow it. If they keep failing together, each is at fault.
  const auto alone = retries < 2 ? doubtful.begin() + 1 : doubtful.end();
  for (const auto state : batch(doubtful.begin(), alone)) {
    const bool lacked_memory = ran_out_of_memory(results[state].ending);
    measure(one, {state}, under, results);
    if (lacked_memory && !ran_out_of_memory(results[state].ending)) make_room_for(state, under);
  }
  measure(one, {alone, doubtful.end()}, under, results, retries + 1);
}

void stock_suite::measure_both(const batch& states, side lead, const conditions& under,
                               per_side<side_results>& measured) {
  for (const auto one : results::in_order(lead)) {
    auto own = states;
    std::erase_if(own, [&](std::size_t state) { return !m_states[state].position[one]; });
    measure(one, own, under, measured[one]);
  }
  // Whether a timeout is a hang depends on how long the other side takes for that state alone.
  for (const auto one : results::both_sides) {
    for (const auto& [state, result] : measured[one]) {
      const auto rival = measured[other(one)].find(state);
      if (result.timed_out && rival != measured[other(one)].end() && !rival->second.timed_out) {
        measure(other(one), {state}, under, measured[other(one)]);
      }
    }
  }
}

bool stock_suite::deliver(const batch& states, const round_plan& plan,
                          per_side<side_results>& measured) const {
  return std::ranges::all_of(states, [&](std::size_t state) {
    results::state_round round{.lead = plan.lead};
    for (const auto one : results::both_sides) {
      if (!m_states[state].position[one]) continue;
      if (!measured[one].contains(state)) return true;
      round.sides[one] = std::move(measured[one][state]);
    }
    return plan.deliver(state, std::move(round));
  });
}

void stock_suite::run_round(const round_plan& plan, const conditions& under) {
  for (const auto& states : batches_of(plan.states)) {
    per_side<side_results> measured;
    try {
      measure_both(states, plan.lead, under, measured);
    } catch (const out_of_budget&) {
      deliver(states, plan, measured);
      throw;
    }
    if (!deliver(states, plan, measured)) return;
  }
}
}  // namespace photofinish::suites
