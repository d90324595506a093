#pragma once

#include "compare/comparison.hpp"
#include "stats/calibration.hpp"

#include <span>

namespace photofinish::compare {
struct state_calibration {
  std::string suite;
  results::state_id id;
  double seconds = 0;
  double spread = 0;           // between rounds
  double smallest_change = 0;  // that a race of this many states resolves
  std::size_t races = 0;
  std::size_t false_alarms = 0;
  std::size_t unresolved = 0;
};

/// What races of one program against itself say about a machine.
struct calibration {
  results::machine hardware;
  double threshold = 0;
  double seconds = 0;
  std::size_t races = 0;
  std::size_t races_with_false_alarm = 0;
  double share_same = 0;
  stats::correlation lag_one;
  std::vector<state_calibration> states;  // the most sensitive first; never empty
  std::vector<std::string> notes;

  bool has_too_many_alarms() const;
  bool is_trustworthy() const { return !has_too_many_alarms() && !lag_one.is_clearly_positive(); }
  const state_calibration& median_state() const { return states[states.size() / 2]; }
};

/// There is at least one race, and each judged at least one state.
calibration calibrate(std::span<const comparison> self_races);
}  // namespace photofinish::compare
