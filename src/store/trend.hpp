#pragma once

#include "store/timeline.hpp"

namespace photofinish::store {
struct point {
  std::size_t revision = 0;
  double time = 0;  // the median over the races that measured it
};

/// A change that a race showed, and that earlier steps do not explain.
struct step {
  std::size_t revision = 0;
  std::size_t base = 0;                              // of the race that showed it
  compare::status status = compare::status::slower;  // or faster, failed or wrong_output
  std::optional<double> delta;                       // none for a failure
  bool accepted = false;

  bool is_regression() const { return status != compare::status::faster && !accepted; }
};

/// One state on one platform. Both lists follow the timeline.
struct trend {
  state_record state;
  std::vector<point> points;
  std::vector<step> steps;
};

/// Everything that a view of a history shows.
struct trends {
  std::vector<revision> revisions;
  std::map<platform, std::vector<trend>> series;
};

class history_file;

/// Of those `states`, by the method in docs/history.md. `races` are all of the history's.
/// @throws bad_input if it is damaged.
trends trends_in(history_file& history, const std::vector<race_record>& races,
                 const std::vector<state_record>& states);
}  // namespace photofinish::store
