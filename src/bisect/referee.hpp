#pragma once

#include "bisect/track.hpp"

namespace photofinish::bisect {
/// Races one state, for as long as it takes to say how much of a change a commit has.
class referee {
 public:
  /// `racing` selects `state` alone. `course` and `log`, which gets every step, outlive it.
  referee(track& course, ab::request racing, results::state_id state, std::vector<step>& log);

  /// These two skip a commit that cannot be built or run.
  /// @throws cannot_finish if it is interrupted, or has no budget or no GPU.
  step judge_against(const estimate& whole, purpose why, const commit& base, const commit& target);
  /// `changed` if the change that was `seen` between the ends shows again.
  step repeat(const compare::state_comparison& seen, const commit& good, const commit& bad);

  const compare::comparison& last_race() const { return m_last_race; }

 private:
  /// Sets the finding of a step that has a change, and says whether more rounds are needless.
  using ruling = std::function<bool(step&, const estimate& change)>;

  step take(step taken, double expected_change, const ruling& rule);
  void add_race(step& taken, const ab::request& asked, std::vector<double>& log_ratios);

  track* m_track;
  ab::request m_racing;
  results::state_id m_state;
  std::vector<step>* m_log;
  compare::comparison m_last_race;
};
}  // namespace photofinish::bisect
