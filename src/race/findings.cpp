// What a race has found so far.

#include "race/host.hpp"
#include "race/race.hpp"
#include "support/format.hpp"

namespace photofinish::race {
compare::comparison race::fill(compare::comparison result) const {
  result.hardware = describe_host();
  result.hardware.gpu = m_gpu;
  result.seed = m_settings.seed;
  result.threshold = m_settings.threshold.value_or(default_threshold);
  result.budget = m_settings.budget;
  result.seconds = m_seconds;
  result.redone_rounds = m_redone_rounds;
  if (m_settings.shard) {
    const auto programs = result.shard ? result.shard->programs_digest : "";
    result.shard = m_part;
    result.shard->programs_digest = programs;
  }
  result.notes.insert(result.notes.end(), m_notes.begin(), m_notes.end());
  for (const auto& current : m_lanes) {
    result.suites.push_back(current.entered.description);
    for (const auto state : current.own_states) {
      result.states.push_back(current.tallies[state].result());
    }
  }
  for (const auto& state : result.states) {
    if (!state.output_varies) continue;
    result.notes.push_back(formatted(
        "The output of {} changes from run to run on base, so its digests were not compared.",
        describe(state.id)));
  }
  if (!m_concluded) {
    result.unfinished = "the race was still running when this was written";
  } else if (!m_unfinished.empty()) {
    result.unfinished = m_unfinished;
  } else {
    // Whether anything was compared is for the merged race to say.
    result.unfinished = m_settings.shard ? doubt_about(result.states) : shortfall(result.states);
  }
  return result;
}

std::vector<const results::state_run*> race::samples_of(const std::string& suite,
                                                        results::side one) const {
  std::vector<const results::state_run*> runs;
  for (const auto& current : m_lanes) {
    if (current.entered.spec.name != suite) continue;
    for (const auto& tally : current.tallies) {
      if (const auto& run = tally.run_of(one)) runs.push_back(&*run);
    }
  }
  return runs;
}
}  // namespace photofinish::race
