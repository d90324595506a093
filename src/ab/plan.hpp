#pragma once

#include "compare/comparison.hpp"
#include "support/progress.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::ab {
struct planned_suite {
  std::string name;
  std::string reason;    // completes "It is raced because"
  std::string coverage;  // which of its states
  std::optional<std::size_t> states;
  std::optional<double> seconds;
  bool was_timed = false;  // else `seconds` is a guess from the number of states
  std::string problem;     // with the program that was built last
  bool may_time_a_gpu = false;
  bool picks_its_own_gpus = false;
  std::size_t shards = 1;  // that share its states, and so its time
};

/// What a race would do, as far as that is known before building.
struct plan {
  results::per_side<compare::side_description> sides;
  bool runs_foreign_code = false;
  std::string build_command;
  std::vector<std::string> targets;
  std::optional<double> last_build_seconds;
  std::vector<planned_suite> suites;
  std::vector<std::string> left_out;
  std::vector<std::string> notes;
  double budget = 0;
  std::size_t shards = 1;
  std::string spread;  // over what, in words; empty for one process

  /// The whole budget if a suite's time is unknown.
  double race_seconds() const;
};

std::string terminal_view(const plan& planned, const terminal& screen);
std::string markdown_view(const plan& planned);
/// `photofinish.plan/1`
std::string json_view(const plan& planned);
}  // namespace photofinish::ab
