#include "cli/output.hpp"

#include <gtest/gtest.h>

namespace photofinish::cli {
namespace {
using compare::comparison;
using compare::state_comparison;
using compare::status;

state_comparison judged(const char* benchmark, status outcome) {
  return {.suite = "suite",
          .id = {.benchmark = benchmark},
          .status = outcome,
          .tested = compare::change{}};
}

/// As a race leaves it when one state looks slower but is not confirmed.
comparison unconfirmed_beside(state_comparison other) {
  auto doubtful = judged("doubtful", status::unresolved);
  doubtful.leaves_race_unfinished = true;
  doubtful.reason = "looks slower";
  return {.states = {doubtful, std::move(other)}, .unfinished = "doubtful looks slower"};
}

exit_code accepting(comparison result, const char* pattern) {
  result.acceptance.patterns = {pattern};
  return exit_code_of(with_slowdowns_accepted(std::move(result)));
}

TEST(ExitCode, AnUnconfirmedSlowdownIsExcusedLikeAConfirmedOne) {
  const auto result = unconfirmed_beside(judged("steady", status::same));
  EXPECT_EQ(exit_code_of(result), exit_code::could_not_finish);
  EXPECT_EQ(exit_code_of(result, true), exit_code::fine);
  EXPECT_EQ(accepting(result, "doubtful"), exit_code::fine);
}

TEST(ExitCode, AcceptingOneSlowdownHidesNoOther) {
  const auto result = unconfirmed_beside(judged("slow", status::slower));
  EXPECT_EQ(accepting(result, "slow"), exit_code::could_not_finish);
  EXPECT_EQ(accepting(result, "doubtful"), exit_code::regression);
  EXPECT_EQ(accepting(result, "slo"), exit_code::regression);
  EXPECT_EQ(accepting(result, "suite"), exit_code::fine);
}

TEST(ExitCode, NothingExcusesARaceThatCouldNotBeRun) {
  auto stopped = unconfirmed_beside(judged("slow", status::slower));
  stopped.unfinished = "interrupted";
  const auto unjudged = unconfirmed_beside({.suite = "suite", .leaves_race_unfinished = true});
  const auto dead_suite = unconfirmed_beside(
      {.suite = "other", .status = status::failed, .failed = {.base = true, .target = true}});
  for (const auto& result : {stopped, unjudged, dead_suite}) {
    EXPECT_EQ(exit_code_of(result, true), exit_code::could_not_finish);
    EXPECT_EQ(accepting(result, ".*"), exit_code::could_not_finish);
  }
}

TEST(ExitCode, ALabelAcceptsNoWrongOutput) {
  comparison result{.acceptance = {.label = "intended"},
                    .states = {{.status = status::wrong_output, .failed = {.target = true}}}};
  EXPECT_EQ(exit_code_of(with_slowdowns_accepted(std::move(result))), exit_code::regression);
}
}  // namespace
}  // namespace photofinish::cli
