#include "tuner/worker/attempt.hpp"

#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>

namespace photofinish::tuner {
namespace {
using results::state_status;

// A cell whose best first sample is this far behind the leader's time gets no more samples.
constexpr double contending_ratio = 1.05;
// A group is left once it would be this far behind even if its other cells tied with the leader's.
constexpr double hopeless_ratio = 1.10;
// A thorough look takes twice the blocks of a cell whose samples cost less than this.
constexpr double cheap_sample_seconds = 1e-3;
// An empty timed region can read 0, which has no logarithm.
constexpr double shortest_seconds = 1e-9;

/// A policy that asks too much for one type may well suit another.
bool exceeds_resources(const results::state_ending& ending) {
  return suites::ran_out_of_memory(ending) ||
         contains_any(lower_case(ending.reason), {"too many resources", "outofresources",
                                                  "invalid configuration", "invalid argument"});
}

outcome outcome_of(const results::side_round& round) {
  const auto& ending = round.ending;
  if (ending.status == state_status::measured) return outcome::measured;
  if (ending.wrong_output) return outcome::wrong_output;
  if (round.timed_out) return outcome::hung;
  return ending.status == state_status::skipped || exceeds_resources(ending) ? outcome::skipped
                                                                             : outcome::crashed;
}

results::side_round missing_state() {
  return {.ending = {.status = state_status::skipped, .reason = "it lacks this state"}};
}
}  // namespace

attempt::attempt(look_order ordered, note_taker note)
    : m_order(std::move(ordered)),
      m_spec(spec_of(m_order.program, m_order.arguments)),
      m_under{.note = std::move(note)} {
  m_spec.is_command = m_order.kind == suites::program_kind::plain;
}

bool attempt::is_done() const {
  return std::ranges::any_of(m_look, [](auto& cell) { return is_fatal(cell.second.outcome); }) ||
         std::ranges::all_of(m_order.cells, [&](auto& cell) { return m_look.contains(cell.key); });
}

void attempt::start_over() {
  m_process.reset();
  m_look.clear();
  m_lag.clear();
}

/// A signal that was meant for its job, or the kernel's want of memory, can end any process. So a
/// crash counts only when it comes again.
bool attempt::is_first_crash() { return !std::exchange(m_has_crashed, true); }

/// A failure in company may be the company's fault, as when memory is short, so it counts only
/// when it comes again alone.
void attempt::step(const std::function<void(suites::linked_process&)>& work) {
  if (!m_process) return;
  m_under.timeout = m_order.start_timeout;
  const auto fail = [&](const suites::side_failure& failure) {
    m_process.reset();
    const bool was_alone = !std::exchange(m_order.may_have_company, false);
    if (!was_alone || (failure.timeout == 0 && is_first_crash())) return;
    m_look[""] = {.outcome = failure.timeout > 0 ? outcome::hung : outcome::crashed,
                  .reason = failure.what()};
  };
  try {
    work(*m_process);
  } catch (const suites::side_failure& failure) {
    fail(failure);
  } catch (const bad_input& refusal) {
    fail({refusal.what()});
  }
}

void attempt::launch(const environment_changes& environment) {
  if (environment != m_under.environment) m_process.reset();
  m_under.environment = environment;
  if (m_process || is_done() || m_order.kind != suites::program_kind::linked) return;
  m_process = std::make_unique<suites::linked_process>(m_spec, results::side::target, m_under);
  m_stage = stage::launched;
}

void attempt::ask_to_load_driver() {
  if (m_stage != stage::launched) return;
  step([&](auto& process) {
    const auto catalog = process.greet();
    if (!catalog) throw suites::side_failure("exited without running its benchmarks");
    m_states = with_repeats_numbered(catalog->states);
    process.ask_to_start({.driver = m_order.may_use_gpu});
    m_stage = stage::loading_driver;
  });
}

void attempt::await_driver() {
  if (m_stage != stage::loading_driver) return;
  step(&suites::linked_process::await_start);
  m_stage = stage::has_driver;
}

void attempt::ask_for_context() {
  const bool gpu = m_order.may_use_gpu;
  step([&](auto& process) {
    process.ask_to_start({.driver = gpu, .gpu = gpu, .cpu = ::sched_getcpu()});
  });
}

void attempt::await_context() { step(&suites::linked_process::await_start); }

void attempt::ask_to_quit() { step(&suites::linked_process::ask_to_quit); }

void attempt::await_exit() {
  step(&suites::linked_process::await_exit);
  m_process.reset();
}

void attempt::drop_rest_of(const std::string& group) {
  const auto taken = std::ranges::count_if(
      m_order.cells, [&](auto& cell) { return cell.group == group && m_look.contains(cell.key); });
  const double behind = std::exp(m_lag[group] / static_cast<double>(taken));
  for (const auto& cell : m_order.cells) {
    if (cell.group != group) continue;
    m_look.try_emplace(cell.key,
                       cell_look{.outcome = outcome::dropped, .seconds = cell.bar * behind});
  }
}

void attempt::take(const cell_order& cell, const results::side_round& round) {
  const auto samples = stats::all_samples(round.blocks);
  auto& seen = m_look[cell.key] = {.outcome = outcome_of(round),
                                   .reason = round.ending.reason,
                                   .samples = samples.size(),
                                   .digest = round.ending.digest,
                                   .longest_step = round.longest_step};
  if (seen.outcome != outcome::measured) return;
  if (!cell.digest.empty() && seen.digest != cell.digest) {
    seen.outcome = outcome::wrong_output;
    seen.reason = formatted("the digest of its output is {}, and base's is {}",
                            seen.digest.empty() ? "missing" : seen.digest, cell.digest);
    return;
  }
  seen.seconds = std::max(stats::trimmed_mean(samples), shortest_seconds);
  if (cell.bar > 0)
    m_lag[cell.group] += std::log(std::max(std::ranges::min(samples), shortest_seconds) / cell.bar);
}

results::side_round attempt::time_cell(const cell_order& cell, std::size_t position) {
  m_under.timeout = cell.timeout;
  try {
    const auto cost =
        m_process->enter({.id = m_states[position], .position = {.target = position}});
    if (!cost) return m_process->leave();
    auto plan = stats::plan_blocks(*cost);
    if (m_order.is_thorough && *cost < cheap_sample_seconds) plan.blocks *= 2;
    const auto first = m_process->take_block(plan);
    plan = stats::replan_blocks(plan, first, first);
    if (!first.empty() &&
        (cell.bar == 0 || std::ranges::min(first) < contending_ratio * cell.bar)) {
      for (int block = 1; block < plan.blocks; ++block) m_process->take_block(plan);
    }
    return m_process->leave();
  } catch (const suites::side_failure& failure) {
    m_process.reset();
    return failure.as_result();
  }
}

void attempt::measure_linked() {
  std::map<std::string, std::size_t> positions;
  for (const auto& id : m_states) positions.emplace(key_of(id), positions.size());
  for (const auto& cell : m_order.cells) {
    if (!m_process || is_done()) return;
    if (m_look.contains(cell.key)) continue;
    const auto found = positions.find(cell.key);
    const auto round = found == positions.end() ? missing_state() : time_cell(cell, found->second);
    // After a failure, even one that was caught, a process's CUDA context may be unusable.
    if (round.ending.status == state_status::failed) m_process.reset();
    if (suites::ran_out_of_memory(round.ending) && std::exchange(m_order.may_have_company, false)) {
      return;
    }
    if (outcome_of(round) == outcome::crashed && is_first_crash()) return;
    take(cell, round);

    const auto size = std::ranges::count(m_order.cells, cell.group, &cell_order::group);
    if (m_look[cell.key].outcome == outcome::skipped ||
        m_lag[cell.group] > static_cast<double>(size) * std::log(hopeless_ratio)) {
      drop_rest_of(cell.group);
    }
  }
}

void attempt::measure_through_suite() {
  m_under.timeout = m_order.start_timeout;
  suites::discovered found;
  try {
    found = suites::discover(m_spec, m_under);
  } catch (const bad_input& refusal) {
    found.obstacle = refusal.what();
  }
  if (!found.obstacle.empty()) {
    m_look[""] = {.outcome = outcome::crashed, .reason = found.obstacle};
    return;
  }
  const auto& states = found.driver->states();
  std::map<std::size_t, const cell_order*> wanted;
  suites::round_plan plan{.lead = results::side::target};
  for (const auto& cell : m_order.cells) {
    const auto state =
        std::ranges::find(states, cell.key, [](auto& one) { return key_of(one.id); });
    if (state == states.end()) {
      take(cell, missing_state());
    } else {
      wanted[plan.states.emplace_back(state - states.begin())] = &cell;
    }
  }
  plan.deliver = [&](std::size_t state, const results::state_round& round) {
    take(*wanted[state], round.sides.target.value_or(missing_state()));
    return true;
  };
  m_under.timeout = std::ranges::max(m_order.cells, {}, &cell_order::timeout).timeout;
  if (!plan.states.empty()) found.driver->run_round(plan, m_under);
  // Without a result for each, it would be measured for ever.
  for (const auto& cell : m_order.cells) {
    if (!m_look.contains(cell.key)) take(cell, missing_state());
  }
}

void attempt::measure() {
  if (m_order.kind == suites::program_kind::linked) return measure_linked();
  measure_through_suite();
  const auto crashed = [](const auto& cell) { return cell.second.outcome == outcome::crashed; };
  if (std::ranges::any_of(m_look, crashed) && is_first_crash()) start_over();
}
}  // namespace photofinish::tuner
