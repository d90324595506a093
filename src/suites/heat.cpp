#include "suites/heat.hpp"

#include <algorithm>

namespace photofinish::suites {
heat::heat(const suite_spec& spec, std::vector<side> sides, failures cannot_start, conditions under)
    : m_spec(&spec),
      m_sides(std::move(sides)),
      m_cannot_start(std::move(cannot_start)),
      m_under(std::move(under)) {}

bool heat::suits(const std::vector<side>& sides, const conditions& under) const {
  return sides == m_sides && under.environment == m_under.environment;
}

void heat::attempt(side one, const std::function<void(linked_process&)>& step) {
  if (!m_processes[one]) return;
  try {
    step(*m_processes[one]);
  } catch (const side_failure& failure) {
    m_failure[one] = failure;
    m_processes[one].reset();
  }
}

void heat::attempt_all(const std::function<void(linked_process&)>& step) {
  for (const auto one : m_sides) attempt(one, step);
}

void heat::launch() {
  m_failure = m_cannot_start;
  for (const auto one : m_sides) {
    if (m_cannot_start[one] || !m_spec->programs[one]) continue;
    m_processes[one] = std::make_unique<linked_process>(*m_spec, one, m_under);
  }
  attempt_all([](auto& process) {
    if (!process.greet()) throw side_failure("exited without running its benchmarks");
  });
  m_stage = stage::launched;
}

void heat::launch_early(bool load_driver) {
  launch();
  attempt_all([&](auto& process) { process.ask_to_start({.driver = load_driver}); });
}

void heat::await_early_launch() { attempt_all(&linked_process::await_start); }

void heat::start(const protocol::start& how) {
  if (m_stage == stage::idle) launch();
  attempt_all([&](auto& process) { process.ask_to_start(how); });
  attempt_all(&linked_process::await_start);
  m_cannot_start = m_failure;
  m_stage = stage::started;
}

void heat::take_turns(const std::vector<side>& present, stats::block_plan plan) {
  std::vector<stats::block> blocks(plan.blocks * present.size());
  for (int turn = 0; turn < std::ssize(blocks); ++turn) {
    if (turn == 2) plan = stats::replan_blocks(plan, blocks[0], blocks[1]);
    attempt(stats::is_leads_turn(turn) ? present.front() : present.back(),
            [&](auto& process) { blocks[turn] = process.take_block(plan); });
  }
}

void heat::run_state(const suite_state& state, const protocol::start& how,
                     results::state_round& round) {
  if (m_stage != stage::started) start(how);
  m_failure = m_cannot_start;
  std::vector<side> present = m_sides;
  std::erase_if(present, [&](side one) { return !state.position[one]; });

  double cost = 0;
  bool all_ready = !present.empty();
  for (const auto one : present) {
    std::optional<double> seconds;
    attempt(one, [&](auto& process) { seconds = process.enter(state); });
    all_ready = all_ready && seconds.has_value();
    cost = std::max(cost, seconds.value_or(0));
  }
  if (all_ready) take_turns(present, stats::plan_blocks(cost));

  for (const auto one : present) {
    attempt(one, [&](auto& process) { round.sides[one] = process.leave(); });
    if (const auto& failure = m_failure[one]) round.sides[one] = failure->as_result();
  }
  // After a failure, even one that was caught, a process's CUDA context may be unusable.
  const auto spoilt = [&](side one) {
    const auto& result = round.sides[one];
    return !m_cannot_start[one] && result && result->ending.status == results::state_status::failed;
  };
  if (std::ranges::any_of(present, spoilt)) {
    ask_to_quit();
    await_exit();
  }
}

void heat::ask_to_quit() { attempt_all(&linked_process::ask_to_quit); }

void heat::await_exit() {
  attempt_all(&linked_process::await_exit);
  m_processes = {};
  m_stage = stage::idle;
}
}  // namespace photofinish::suites
