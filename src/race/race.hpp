#pragma once

#include "compare/state_tally.hpp"
#include "race/gpu_guard.hpp"
#include "race/round_log.hpp"
#include "suites/suite.hpp"

#include <cstdint>
#include <functional>
#include <random>

namespace photofinish::race {
inline constexpr double default_threshold = 0.01;
inline constexpr double default_budget = 600;

struct race_settings {
  double budget = default_budget;
  std::optional<double> timeout;    // by default an eighth of the budget, and 5 s at least
  std::optional<double> threshold;  // overrides the suites' own
  std::uint64_t seed = 0;
  bool in_turn = false;
  std::vector<std::string> benchmarks;  // the values of -b
  std::string progress_prefix;
  std::optional<compare::shard> shard;  // race only its part of the states

  double step_timeout() const;
};

struct entry {
  suites::suite_spec spec;
  compare::suite_description description;
  std::function<std::optional<double>(const std::string& benchmark)> threshold_for;
  results::per_side<fs::path> program_files;  // empty where a command hides them
};

/// Runs rounds until every state is settled or the budget ends.
class race {
 public:
  struct lane {
    entry entered;
    std::unique_ptr<suites::suite> driver;
    std::vector<compare::state_tally> tallies;  // one for each of the driver's states
    std::vector<std::size_t> ranks;             // likewise: its place in the whole race's roster
    std::vector<std::size_t> own_states;        // all of them, unless this is a shard
    double seconds = 0;
    bool holds_much_memory = false;
    bool a_side_cannot_start = false;
  };

  /// With a `log`, it goes on from the rounds that are in it, and adds its own.
  race(std::vector<entry> entries, race_settings settings, gpu_guard& guard,
       round_log* log = nullptr);

  /// Whatever ends the race early, it keeps its finished results and says why.
  /// @throws bad_input if a side refuses the selection, or the log is of another race.
  void run(const std::function<void()>& after_each_round);

  /// Adds the states, the suites, the notes and the race's own figures to `result`.
  compare::comparison fill(compare::comparison result) const;

  /// Whether it got as far as knowing its states, and the log's rounds of them.
  bool has_begun() const { return m_has_begun; }
  /// Whether it was stopped while more rounds could still tell more.
  bool was_cut_short() const { return m_was_cut_short; }

  const std::vector<lane>& lanes() const { return m_lanes; }
  std::vector<const results::state_run*> samples_of(const std::string& suite,
                                                    results::side one) const;

 private:
  /// Of a round: another process used the GPU, or the sides have no room there together.
  enum class outcome { kept, disturbed, crowded };
  using finished_states = std::vector<std::pair<std::size_t, results::state_round>>;

  suites::conditions conditions();
  void discover();
  void take_own_states();
  void replay(const std::vector<logged_round>& earlier);
  void count(lane& current, std::size_t state, const logged_state& result) const;
  void check_selection(const std::vector<std::vector<std::string>>& unmatched) const;
  void run_lane(lane& current, results::side lead);
  double threshold_for(const lane& current, const suites::suite_state& state) const;
  compare::state_tally tally_for(const lane& current, const suites::suite_state& state) const;
  void take_gpu();
  void keep(lane& current, finished_states finished);
  outcome try_round(lane& current, const std::vector<std::size_t>& states, results::side lead);
  void warn_if_budget_is_short(double round_seconds) const;
  void show_progress() const;
  void conclude(const std::string& advice);
  void note(const std::string& text);
  std::size_t open_states() const;
  double seconds_so_far() const;

  std::vector<lane> m_lanes;
  race_settings m_settings;
  gpu_guard* m_guard;
  round_log* m_log;
  std::mt19937_64 m_random;
  compare::shard_description m_part;              // a whole race is shard 1/1
  std::optional<results::gpu_description> m_gpu;  // once a round has needed it
  std::vector<std::string> m_notes;
  std::string m_unfinished;
  bool m_has_begun = false;
  bool m_concluded = false;
  bool m_was_cut_short = false;
  std::size_t m_paired_states = 0;  // of the whole race, so that its shards share one error rate
  std::size_t m_round = 0;
  std::size_t m_redone_rounds = 0;
  double m_started = 0;
  double m_earlier_seconds = 0;  // before it was resumed
  double m_seconds = 0;
};
}  // namespace photofinish::race
