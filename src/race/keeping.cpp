// How a round comes to count: as it ends, or from the log of an earlier process.

#include "race/lead.hpp"
#include "race/race.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace photofinish::race {
void race::count(lane& current, std::size_t state, const logged_state& result) const {
  auto& tally = current.tallies[state];
  if (tally.rounds() == 0) {
    auto corrected = current.driver->states()[state];
    corrected.timer = result.timer;
    corrected.id.device = result.device;
    tally = tally_for(current, corrected);
  }
  tally.add(result.round);
}

void race::keep(lane& current, finished_states finished) {
  logged_round kept{.mode = current.entered.description.mode,
                    .gpu = m_gpu,
                    .notes = m_notes,
                    .redone_rounds = m_redone_rounds,
                    .seconds = seconds_so_far()};
  for (auto& [state, round] : finished) {
    const auto& found = current.driver->states()[state];
    kept.states.push_back({.rank = current.ranks[state],
                           .timer = found.timer,
                           .device = found.id.device,
                           .round = std::move(round)});
    count(current, state, kept.states.back());
  }
  if (m_log != nullptr && !kept.states.empty()) m_log->add(kept);
}

/// Only the planned looks are taken again. Had the extra look of each early end stood, stopping
/// and resuming would add chances of a false alarm without limit.
void race::replay(const std::vector<logged_round>& earlier) {
  if (earlier.empty()) return;
  std::map<std::size_t, std::pair<lane*, std::size_t>> by_rank;
  for (auto& current : m_lanes) {
    for (const auto state : current.own_states) by_rank[current.ranks[state]] = {&current, state};
  }
  for (const auto& round : earlier) {
    for (const auto& result : round.states) {
      const auto [current, state] = by_rank[result.rank];
      if (current == nullptr || !current->tallies[state].is_open() ||
          result.round.lead != lead_of(current->tallies[state].rounds())) {
        throw bad_input("the saved rounds are damaged: they are not in the order of a race");
      }
      count(*current, state, result);
      current->entered.description.mode = round.mode;
    }
  }
  const auto& last = earlier.back();
  for (const auto& text : last.notes) note(text);
  m_gpu = last.gpu;
  m_redone_rounds = last.redone_rounds;
  m_earlier_seconds = last.seconds;

  m_round = stats::most_rounds;
  for (const auto& [rank, place] : by_rank) {
    const auto& [current, state] = place;
    const auto& tally = current->tallies[state];
    if (!tally.is_open()) continue;
    m_round = std::min(m_round, tally.rounds());
    // Going on would replace all its rounds with a failure that is no fault of the code.
    if (current->a_side_cannot_start && tally.rounds() > 0) {
      throw cannot_finish(formatted("a side of suite {} no longer starts; see its log",
                                    current->entered.spec.name));
    }
  }
  progress::say(
      formatted("Going on with {} of {}", open_states(), counted(by_rank.size(), "state")));
}
}  // namespace photofinish::race
