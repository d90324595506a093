// How a race learns its states, and which of them are its own.

#include "race/race.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::race {
void race::check_selection(const std::vector<std::vector<std::string>>& unmatched) const {
  for (const auto& wanted : m_settings.benchmarks) {
    if (std::ranges::all_of(unmatched,
                            [&](const auto& names) { return std::ranges::count(names, wanted); })) {
      throw bad_input(
          formatted("-b {}: no suite has such a benchmark on either side. A benchmark "
                    "program shows its own with --list or --benchmark_list_tests.",
                    shell_word(wanted)));
    }
  }
}

void race::discover() {
  const auto turn = m_guard->take_turn(false, m_started + m_settings.budget);
  std::vector<std::vector<std::string>> unmatched;
  for (auto& current : m_lanes) {
    const auto& spec = current.entered.spec;
    auto found = suites::discover(spec, conditions());
    // A program that takes a pool of memory cannot even list its states beside another one.
    if (found.a_side_failed && spec.may_use_gpu && !m_guard->is_idle()) {
      m_guard->wait_until_idle(m_started + m_settings.budget);
      found = suites::discover(spec, conditions());
    }
    if (!found.left_out.empty()) {
      current.entered.description.skimmed = true;
      note(formatted("Suite {} was skimmed; --full races it all. Left out are {}.", spec.name,
                     found.left_out));
    }
    current.driver = std::move(found.driver);
    current.a_side_cannot_start = found.a_side_failed;
    if (spec.is_command) {
      found.unmatched = m_settings.benchmarks;
      std::erase(found.unmatched, spec.name);
    }
    unmatched.push_back(std::move(found.unmatched));
    if (!found.obstacle.empty()) m_unfinished = found.obstacle;
    for (const auto& state : current.driver->states()) {
      if (state.position.base && state.position.target) ++m_paired_states;
    }
  }
  check_selection(unmatched);
}

void race::take_own_states() {
  std::vector<compare::listed_state> listed;
  for (auto& current : m_lanes) {
    for (const auto& state : current.driver->states()) {
      current.tallies.push_back(tally_for(current, state));
      listed.push_back({.suite = current.entered.spec.name,
                        .id = state.id,
                        .on_both_sides = state.position.base && state.position.target,
                        .threshold = threshold_for(current, state)});
    }
  }
  const compare::roster whole(listed);
  m_part.race_states = listed.size();
  m_part.states_digest = whole.states_digest;
  m_part.thresholds_digest = whole.thresholds_digest;
  std::size_t position = 0;
  for (auto& current : m_lanes) {
    for (std::size_t state = 0; state < current.tallies.size(); ++state, ++position) {
      current.ranks.push_back(whole.ranks[position]);
      if (!m_part.part.takes(whole.ranks[position])) continue;
      current.own_states.push_back(state);
      m_part.positions.push_back(position);
    }
  }
}

double race::threshold_for(const lane& current, const suites::suite_state& state) const {
  const auto own = current.entered.threshold_for(state.id.benchmark);
  return m_settings.threshold.value_or(own.value_or(default_threshold));
}

compare::state_tally race::tally_for(const lane& current, const suites::suite_state& state) const {
  return {current.entered.spec.name, state.id, state.timer, threshold_for(current, state),
          m_paired_states};
}
}  // namespace photofinish::race
