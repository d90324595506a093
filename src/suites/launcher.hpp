#pragma once

#include "suites/suite.hpp"

namespace photofinish::suites {
/// A side crashed, hung or broke the protocol.
struct side_failure : std::runtime_error {
  side_failure(const std::string& reason, double timeout_reached = 0)
      : std::runtime_error(reason), timeout(timeout_reached) {}

  results::side_round as_result() const;

  double timeout;  // 0 unless it ran out of time
};

/// One side's command for a round. The sides' arguments and environments are padded to one size,
/// since their size shifts the stack, and no number of repeats would remove that bias.
command command_for(const suite_spec& spec, side one, const conditions& under);

/// When a step that begins now must end.
double step_deadline(const conditions& under);

/// Call it when that deadline has passed, for a step that began at `since`. `doing` completes
/// "hung while ...".
/// @throws out_of_budget if that was the cause, else side_failure.
[[noreturn]] void throw_late(const conditions& under, const std::string& who,
                             const std::string& doing, double since);

/// How a program ended, with its last words since `log_start`.
std::string describe_end(const exit_status& status, const fs::path& log, std::size_t log_start);

std::size_t size_of(const descriptor& log);
}  // namespace photofinish::suites
