#pragma once

#include "compare/shard.hpp"
#include "results/sides.hpp"

#include <string>
#include <vector>

namespace photofinish::race {
struct logged_state {
  std::size_t rank = 0;  // in the race's roster
  /// As the round found them, which may differ from what the program listed.
  results::timer_kind timer = results::timer_kind::cpu_clock;
  std::optional<int> device;
  results::state_round round;
};

/// What counted of one suite's round, and the race's own figures up to then.
struct logged_round {
  std::vector<logged_state> states;
  std::string mode;
  std::optional<results::gpu_description> gpu;
  std::vector<std::string> notes;
  std::size_t redone_rounds = 0;
  double seconds = 0;
};

/// Keeps a race's rounds, so that another process can go on with it.
class round_log {
 public:
  virtual ~round_log() = default;

  /// Called once, when the states are listed. Gives the rounds so far, in order.
  /// @throws bad_input if those were of other states, or had other thresholds.
  virtual std::vector<logged_round> begin(const compare::shard_description& listed) = 0;
  virtual void add(const logged_round& round) = 0;
};
}  // namespace photofinish::race
