#include "suites/linked_suite.hpp"

#include <sched.h>

#include <algorithm>
#include <map>

namespace photofinish::suites {
const char* linked_suite::mode(const conditions& under) const {
  return under.one_process_at_a_time ? "in_turn" : "together";
}

std::unique_ptr<heat> linked_suite::heat_for(const std::vector<side>& sides,
                                             const conditions& under) {
  if (m_next && m_next->suits(sides, under)) return std::move(m_next);
  m_next.reset();
  return std::make_unique<heat>(m_spec, sides, m_cannot_start, under);
}

void linked_suite::run_round(const round_plan& plan, const conditions& under) {
  const bool gpu = std::ranges::any_of(
      plan.states, [&](std::size_t state) { return m_states[state].id.device.has_value(); });
  const protocol::start how{.driver = gpu, .gpu = gpu, .cpu = ::sched_getcpu()};
  const bool together = !under.one_process_at_a_time;
  const auto [lead, follower] = results::in_order(plan.lead);
  std::map<std::size_t, results::state_round> rounds;
  for (const auto state : plan.states) rounds[state] = {.lead = lead, .interleaved = together};

  if (!together) {
    const auto first = heat_for({lead}, under);
    for (const auto state : plan.states) first->run_state(m_states[state], how, rounds[state]);
    first->ask_to_quit();
    first->await_exit();
  }
  const auto last = heat_for(together ? std::vector{lead, follower} : std::vector{follower}, under);
  for (const auto state : plan.states) {
    last->run_state(m_states[state], how, rounds[state]);
    if (!plan.deliver(state, std::move(rounds[state]))) break;
  }
  last->ask_to_quit();

  // Loading the driver and leaving it each take over 0.1 s, and nothing is timed meanwhile.
  if (together && m_may_launch_early) {
    m_next = heat_for({follower, lead}, under);
    m_next->launch_early(gpu);
  }
  last->await_exit();
  if (m_next) m_next->await_early_launch();
}
}  // namespace photofinish::suites
