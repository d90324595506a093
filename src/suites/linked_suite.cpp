#include "suites/linked_suite.hpp"

#include "support/format.hpp"

#include <sched.h>

#include <algorithm>
#include <map>

namespace photofinish::suites {
namespace {
bool a_side_ran_out_of_memory(const results::state_round& round) {
  return std::ranges::any_of(results::both_sides, [&](side one) {
    const auto& result = round.sides[one];
    return result && ran_out_of_memory(result->ending);
  });
}
}  // namespace

const char* linked_suite::mode(const conditions& under) const {
  return under.one_process_at_a_time ? "in_turn" : "together";
}

std::unique_ptr<heat> linked_suite::heat_for(const std::vector<side>& sides,
                                             const conditions& under) {
  if (m_next && m_next->suits(sides, under)) return std::move(m_next);
  m_next.reset();
  return std::make_unique<heat>(m_spec, sides, m_cannot_start, under);
}

bool linked_suite::run_together(const round_plan& plan, const protocol::start& how,
                                const conditions& under) {
  const auto [lead, follower] = results::in_order(plan.lead);
  const auto both = heat_for({lead, follower}, under);
  bool go_on = true;
  for (const auto state : plan.states) {
    if (!go_on || m_need_room.contains(state)) continue;
    results::state_round round{.lead = lead, .interleaved = true};
    both->run_state(m_states[state], how, round);
    if (a_side_ran_out_of_memory(round)) {
      m_need_room.insert(state);
    } else {
      go_on = plan.deliver(state, std::move(round));
    }
  }
  both->ask_to_quit();

  // Loading the driver and leaving it each take over 0.1 s, and nothing is timed meanwhile.
  if (m_may_launch_early && m_need_room.empty()) {
    m_next = heat_for({follower, lead}, under);
    m_next->launch_early(how.gpu);
  }
  both->await_exit();
  if (m_next) m_next->await_early_launch();
  return go_on;
}

void linked_suite::run_in_turn(const round_plan& plan, const protocol::start& how,
                               const conditions& under) {
  std::map<std::size_t, results::state_round> rounds;
  for (const auto one : results::in_order(plan.lead)) {
    const auto alone = heat_for({one}, under);
    for (const auto state : plan.states) {
      auto& round = rounds[state];
      round.lead = plan.lead;
      alone->run_state(m_states[state], how, round);
      if (one == plan.lead) continue;
      if (m_need_room.contains(state) && !a_side_ran_out_of_memory(round)) {
        under.note(
            formatted("Suite {}: where memory was short for both sides at once, they ran as whole "
                      "processes in turn.",
                      m_spec.name));
      }
      if (!plan.deliver(state, std::move(round))) break;
    }
    alone->ask_to_quit();
    alone->await_exit();
  }
}

void linked_suite::run_round(const round_plan& plan, const conditions& under) {
  const bool gpu = std::ranges::any_of(
      plan.states, [&](std::size_t state) { return m_states[state].id.device.has_value(); });
  const protocol::start how{.driver = gpu, .gpu = gpu, .cpu = ::sched_getcpu()};
  round_plan alone = plan;
  if (!under.one_process_at_a_time) {
    if (!run_together(plan, how, under)) return;
    std::erase_if(alone.states, [&](std::size_t state) { return !m_need_room.contains(state); });
  }
  if (!alone.states.empty()) run_in_turn(alone, how, under);
}

std::vector<results::traced_work> linked_suite::trace(side one,
                                                      const std::vector<results::state_id>& states,
                                                      const conditions& under) const {
  std::vector<results::traced_work> traces;
  std::optional<linked_process> process;
  for (const auto& id : states) {
    const auto state = std::ranges::find(m_states, id, &suite_state::id);
    try {
      if (state == m_states.end() || !state->position[one])
        throw side_failure("it has no such state");
      if (!process) {
        if (!process.emplace(m_spec, one, under).greet()) {
          throw side_failure("exited without running its benchmarks");
        }
        process->ask_to_start({.driver = true, .gpu = true});
        process->await_start();
      }
      traces.push_back(process->trace(*state));
    } catch (const side_failure& failure) {
      traces.push_back({.obstacle = failure.what()});
      process.reset();
    }
  }
  if (process) {
    process->ask_to_quit();
    process->await_exit();
  }
  return traces;
}
}  // namespace photofinish::suites
