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

using failures = per_side<std::optional<side_failure>>;

/// A program that takes longer than this to exit, after its results, has hung.
inline constexpr double longest_exit_seconds = 5;

/// Beside the suite's logs.
inline temporary_folder scratch_folder_for(const suite_spec& spec) {
  return temporary_folder(spec.logs.target.parent_path().parent_path());
}

/// One side's command for a round. The sides' arguments and environments are padded to one size,
/// since their size shifts the stack, and no number of repeats would remove that bias.
command command_for(const suite_spec& spec, side one, const conditions& under);

/// When a step that begins now must end.
double step_deadline(const conditions& under);

/// Call it when that deadline has passed, for a step that began at `since`. `doing` completes
/// "hung while ...".
/// @throws out_of_budget if that was the cause.
side_failure lateness(const conditions& under, const std::string& who, const std::string& doing,
                      double since);

/// How a program ended, with its last words since `log_start`.
std::string describe_end(const exit_status& status, const fs::path& log, std::size_t log_start);

/// For a program whose results are complete. Without a status, it hung.
void note_bad_exit(const suite_spec& spec, side one, const std::optional<exit_status>& status,
                   const conditions& under);

bool ran_out_of_memory(const results::state_ending& ending);

std::size_t size_of(const descriptor& log);
}  // namespace photofinish::suites
