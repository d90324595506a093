#pragma once

#include "compare/comparison.hpp"
#include "stats/sequential_test.hpp"

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace photofinish::compare {
/// The rounds of one state so far, and what they amount to.
class state_tally {
 public:
  /// `race_states` counts the states of the whole race, which share its false-alarm rate.
  state_tally(std::string suite, const results::state_id& id, results::timer_kind timer,
              double threshold, std::size_t race_states);

  /// Whether it needs another round.
  bool is_open() const { return m_open; }

  std::size_t rounds() const { return m_state.observations.size(); }

  /// Leads must alternate. Judges the state when this round is one of the looks.
  void add(const results::state_round& round);

  /// The one extra look of a race that ends early. `advice` says what would have let it go on.
  void close(const std::string& advice);

  state_comparison result() const;

  /// Nothing if that side never ran the state.
  const std::optional<results::state_run>& run_of(side one) const { return m_runs[one]; }

 private:
  void compare_digests();
  void look(std::size_t rounds);
  void explain_unresolved(const std::string& advice);
  std::vector<double> log_ratios(std::size_t rounds) const;
  void add_sample_figures(state_comparison& state) const;

  state_comparison m_state;
  per_side<std::optional<results::state_run>> m_runs;
  per_side<std::set<std::string>> m_digests;
  results::timer_kind m_timer;
  double m_asked_threshold;
  std::size_t m_race_states;
  std::optional<stats::test_result> m_latest_test;
  bool m_open = true;
};

/// Why these states leave a race that ran its course unfinished; empty if they do not.
std::string doubt_about(const std::vector<state_comparison>& states);
/// The same for all the states of a race, of which something must also have been compared.
std::string shortfall(const std::vector<state_comparison>& states);
}  // namespace photofinish::compare
