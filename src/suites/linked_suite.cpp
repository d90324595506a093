#include "suites/linked_suite.hpp"

#include "suites/linked_process.hpp"

#include <sched.h>

#include <algorithm>
#include <map>

namespace photofinish::suites {
/// One pass over a round's states, by both sides together or by one alone.
class linked_suite::heat {
 public:
  heat(const linked_suite& owner, std::vector<side> sides, protocol::start start,
       const conditions& under)
      : m_owner(&owner),
        m_sides(std::move(sides)),
        m_start(start),
        m_under(&under),
        m_cannot_start(owner.m_startup_failures) {}

  /// Fills in the results of this heat's sides.
  void run_state(const suite_state& state, results::state_round& round) {
    if (!m_started) start();
    m_failure = m_cannot_start;
    std::vector<side> present = m_sides;
    std::erase_if(present, [&](side one) { return !state.position[one]; });

    double cost = 0;
    bool all_ready = true;
    for (const auto one : present) {
      std::optional<double> seconds;
      attempt(one,
              [&](auto& process) { seconds = process.enter(state.position[one].value_or(0)); });
      all_ready = all_ready && seconds.has_value();
      cost = std::max(cost, seconds.value_or(0));
    }
    if (all_ready && !present.empty()) take_turns(present, stats::plan_blocks(cost));

    for (const auto one : present) {
      attempt(one, [&](auto& process) { round.sides[one] = process.leave(); });
      if (const auto& failure = m_failure[one]) round.sides[one] = failure->as_result();
    }
    // After a failure, even one that was caught, a process's CUDA context may be unusable.
    const auto spoilt = [&](side one) {
      const auto& result = round.sides[one];
      return !m_cannot_start[one] && result &&
             result->ending.status == results::state_status::failed;
    };
    if (std::ranges::any_of(present, spoilt)) finish();
  }

  void finish() {
    for (const auto one : m_sides) {
      if (m_processes[one]) m_processes[one]->ask_to_quit();
    }
    for (const auto one : m_sides) {
      if (m_processes[one]) m_processes[one]->await_exit();
      m_processes[one].reset();
    }
    m_started = false;
  }

 private:
  /// Runs a step on a side that is still well, and keeps its failure if it is not.
  void attempt(side one, const std::function<void(linked_process&)>& step) {
    if (!m_processes[one]) return;
    try {
      step(*m_processes[one]);
    } catch (const side_failure& failure) {
      m_failure[one] = failure;
      m_processes[one].reset();
    }
  }

  void start() {
    m_failure = m_cannot_start;
    for (const auto one : m_sides) {
      if (m_cannot_start[one] || !m_owner->m_spec.programs[one]) continue;
      m_processes[one] = std::make_unique<linked_process>(m_owner->m_spec, one, *m_under);
    }
    for (const auto one : m_sides) {
      attempt(one, [&](auto& process) {
        if (!process.greet()) throw side_failure("exited without running its benchmarks");
        process.ask_to_start(m_start);
      });
    }
    for (const auto one : m_sides) attempt(one, &linked_process::await_start);
    m_cannot_start = m_failure;
    m_started = true;
  }

  void take_turns(const std::vector<side>& present, const stats::block_plan& plan) {
    const int turns = plan.blocks * static_cast<int>(present.size());
    for (int turn = 0; turn < turns; ++turn) {
      attempt(stats::is_leads_turn(turn) ? present.front() : present.back(),
              [&](auto& process) { process.take_block(plan); });
    }
  }

  const linked_suite* m_owner;
  std::vector<side> m_sides;  // the lead first
  protocol::start m_start;
  const conditions* m_under;
  per_side<std::unique_ptr<linked_process>> m_processes;
  per_side<std::optional<side_failure>> m_cannot_start;
  per_side<std::optional<side_failure>> m_failure;  // in the current state
  bool m_started = false;
};

const char* linked_suite::mode(const conditions& under) const {
  return under.one_process_at_a_time ? "in_turn" : "together";
}

void linked_suite::run_round(const round_plan& plan, const conditions& under) {
  const bool gpu = std::ranges::any_of(
      plan.states, [&](std::size_t state) { return m_states[state].id.device.has_value(); });
  const protocol::start start{.gpu = gpu, .cpu = ::sched_getcpu()};
  const bool together = !under.one_process_at_a_time;
  const auto [lead, follower] = results::in_order(plan.lead);
  std::map<std::size_t, results::state_round> rounds;
  for (const auto state : plan.states) rounds[state] = {.lead = lead, .interleaved = together};

  if (!together) {
    heat first(*this, {lead}, start, under);
    for (const auto state : plan.states) first.run_state(m_states[state], rounds[state]);
    first.finish();
  }
  heat last(*this, together ? std::vector{lead, follower} : std::vector{follower}, start, under);
  for (const auto state : plan.states) {
    last.run_state(m_states[state], rounds[state]);
    if (!plan.deliver(state, std::move(rounds[state]))) break;
  }
  last.finish();
}
}  // namespace photofinish::suites
