#pragma once

#include "ab/plan.hpp"
#include "race/race.hpp"

#include <map>

/// How long a race should take.
namespace photofinish::ab {
/// For each suite and selection: its states, and the seconds that one GPU takes for them.
using suite_durations = std::map<std::string, std::pair<std::size_t, double>>;
suite_durations durations_of(const race::race& finished);

/// What a repository's earlier races took. Losing the file costs only an estimate.
class past_durations {
 public:
  /// With an empty path it knows nothing, and keeps nothing.
  explicit past_durations(fs::path file);

  std::optional<double> build_seconds() const { return m_build_seconds; }

  /// From its last race with the same states, or else from listing them, if a `lister` is given
  /// and the target's program has been built before.
  planned_suite estimate(const race::entry& entered, const suites::conditions* lister) const;

  void record_build(double seconds);
  void record_race(const suite_durations& taken);

 private:
  void save() const;

  fs::path m_file;
  std::optional<double> m_build_seconds;
  suite_durations m_states_and_seconds;
};
}  // namespace photofinish::ab
