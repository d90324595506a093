// One suite's round, which is redone until nothing has disturbed it.

#include "race/race.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::race {
namespace {
using results::side;

constexpr int most_redos_in_a_row = 10;
// Beyond this, a pool that sizes itself by the free memory is plainly smaller on the second side.
constexpr double most_memory_share = 0.2;
}  // namespace

/// Notes what the round's GPU means for the result.
void race::take_gpu() {
  m_guard->wait_until_idle(m_started + m_settings.budget);
  const auto gpu = m_guard->gpu();
  if (gpu && m_gpu && gpu->name != m_gpu->name) {
    throw cannot_finish(
        formatted("no idle GPU of the model {}, on which the race began", m_gpu->name));
  }
  if (gpu && m_gpu && gpu->index != m_gpu->index) {
    note(
        formatted("The race moved from GPU {} to GPU {}, which was idle. Both sides of a round "
                  "always shared one.",
                  m_gpu->index, gpu->index));
  }
  m_gpu = gpu;
  if (!m_guard->blind_spot().empty()) {
    note(formatted("Other users of the GPU would go unnoticed: {}.", m_guard->blind_spot()));
  }
}

/// Unless it is kept, none of it counts, not even a failure.
race::outcome race::try_round(lane& current, const std::vector<std::size_t>& states, side lead) {
  const bool needs_gpu =
      current.entered.spec.may_use_gpu && std::ranges::any_of(states, [&](std::size_t state) {
        return current.driver->states()[state].timer != results::timer_kind::cpu_clock;
      });
  if (needs_gpu) take_gpu();
  const bool times_the_host = std::ranges::any_of(states, [&](std::size_t state) {
    return current.driver->states()[state].timer != results::timer_kind::cuda_events;
  });
  const auto turn = m_guard->take_turn(times_the_host, m_started + m_settings.budget);
  if (!turn) throw suites::out_of_budget();
  auto under = conditions();
  const auto can_share = [&] { return current.driver->mode(under) == std::string("together"); };
  under.one_process_at_a_time = m_settings.in_turn || current.holds_much_memory;
  if (can_share() && m_guard->allows_one_process_only()) {
    under.one_process_at_a_time = true;
    if (needs_gpu) {
      note("The GPU allows one process at a time, so the sides ran as whole processes in turn.");
    }
  }
  current.entered.description.mode = current.driver->mode(under);
  std::optional<gpu_guard::watch> watch;
  if (needs_gpu) watch.emplace(*m_guard, can_share() ? 2 : 1);
  const auto is_crowded = [&] { return watch && watch->largest_share() > most_memory_share; };

  finished_states finished;
  const auto deliver = [&](std::size_t state, results::state_round round) {
    finished.emplace_back(state, std::move(round));
    progress::flash(formatted("{}Round {}: {} {}/{}, {}", m_settings.progress_prefix, m_round + 1,
                              current.entered.spec.name, finished.size(), states.size(),
                              format_duration(now() - m_started)));
    return !watch || (!watch->was_disturbed() && !is_crowded());
  };
  const auto keep_if_undisturbed = [&] {
    if (watch && watch->finish()) return outcome::disturbed;
    if (is_crowded()) return outcome::crowded;
    keep(current, std::move(finished));
    return outcome::kept;
  };
  try {
    current.driver->run_round({.lead = lead, .states = states, .deliver = deliver}, under);
  } catch (const cannot_finish&) {
    keep_if_undisturbed();
    throw;
  }
  return keep_if_undisturbed();
}

void race::run_lane(lane& current, side lead) {
  std::vector<std::size_t> states;
  for (const auto state : current.own_states) {
    // After a stop in mid-round, those that had finished it wait for the others.
    const auto& tally = current.tallies[state];
    if (tally.is_open() && tally.rounds() <= m_round) states.push_back(state);
  }
  if (states.empty()) return;
  std::ranges::shuffle(states, m_random);
  for (int redone = 0;; ++redone) {
    const auto ending = try_round(current, states, lead);
    if (ending == outcome::kept) return;
    if (ending == outcome::crowded) {
      current.holds_much_memory = true;
      note(
          formatted("Suite {}: a side holds over a fifth of the GPU's memory, so the sides ran as "
                    "whole processes in turn.",
                    current.entered.spec.name));
      progress::say(m_notes.back());
      continue;
    }
    if (redone == most_redos_in_a_row) {
      throw cannot_finish(
          "no idle GPU: other processes keep using it. To race beside them, use "
          "--allow-busy-gpu.");
    }
    ++m_redone_rounds;
    progress::say(
        formatted("Another process used the GPU during round {}; redoing it", m_round + 1));
  }
}
}  // namespace photofinish::race
