#pragma once

#include "tuner/search/first_builds.hpp"
#include "tuner/search/scoreboard.hpp"
#include "tuner/search/trials.hpp"
#include "tuner/session.hpp"

#include <list>

namespace photofinish::tuner {
struct trial_plan {
  variant values;
  std::vector<const group*> groups;
  std::size_t looks = 1;
  bool is_final = false;
};

/// Takes variants through their builds and their looks, and records what comes of them.
class runner {
 public:
  /// All of them outlive it.
  runner(const session& context, scoreboard& board, trials& store);

  bool has_room() const;
  bool is_idle() const { return m_building.empty() && m_built.empty() && m_sent.empty(); }

  void begin(trial_plan plan);
  void begin(trial_plan plan, running_build build);
  /// Moves everything on, and returns the variants that have ended. It may pause briefly.
  std::vector<variant> attend();
  /// Gives up all but what a worker has begun.
  void wind_down();

 private:
  struct built_trial {
    trial_plan plan;
    built_program program;
  };

  void collect_builds(std::vector<variant>& ended);
  look_order order_of(const built_trial& trial) const;
  void record(const trial_plan& plan, const look& seen);

  const session* m_session;
  scoreboard* m_board;
  trials* m_store;
  bool m_builds_beside_looks;
  std::size_t m_jobs;
  std::list<std::pair<trial_plan, running_build>> m_building;
  std::vector<built_trial> m_built;
  std::map<crew::ticket, built_trial> m_sent;
};
}  // namespace photofinish::tuner
