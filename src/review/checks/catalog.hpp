#pragma once

#include "review/report.hpp"

namespace photofinish::review {
struct check {
  const char* name;
  severity level;
  const char* summary;
  const char* consequence;

  finding at(place where, std::string problem) const {
    return {name, level, std::move(where), std::move(problem), consequence};
  }
};

namespace checks {
inline constexpr check launch_stream{
    "launch-stream", severity::warning, "Timed work ignores the stream that is timed",
    "Only the timed stream is sure to be measured. The time can leave this work out, or include "
    "waits between streams."};
inline constexpr check sync_tag{
    "sync-tag", severity::error, "A launcher waits for the GPU without exec_tag::sync",
    "The stream is held until the launcher returns, so the wait stalls until a timeout, or the "
    "host's waiting is counted as GPU time."};
inline constexpr check timed_allocation{
    "timed-allocation", severity::warning, "Memory is allocated in the timed region",
    "Every sample includes the allocator's time and noise, which hide a change in the work."};
inline constexpr check timed_generation{
    "timed-generation", severity::warning, "Input data is generated in the timed region",
    "Every sample includes making the input, which hides a change in the work."};
inline constexpr check manual_timer{"manual-timer", severity::error,
                                    "A manual timer is not started and stopped once each",
                                    "The state fails, or its time is not that of the work."};
inline constexpr check undeclared_axis{"undeclared-axis", severity::error,
                                       "An axis is read but never declared",
                                       "The read throws, so these states are never measured."};
inline constexpr check axis_type{
    "axis-type", severity::error, "An axis is read as another type than it is declared with",
    "The read throws or gives its default, so the axis's values are never measured."};
inline constexpr check no_race{
    "no-race", severity::warning,
    "A kernel or a tuning header changed, and no race of it is attached",
    "Nothing shows what it does to speed. Run 'photofinish ab' and pass its comparison.json to "
    "--comparison."};
inline constexpr check race_regression{"race-regression", severity::error,
                                       "The attached race found a regression",
                                       "Those who run these cases get slower or wrong results."};
inline constexpr check removed_declaration{"removed-declaration", severity::error,
                                           "A public header or declaration is removed",
                                           "Code that uses it stops working."};
inline constexpr check changed_signature{
    "changed-signature", severity::warning, "A public function takes other parameters",
    "Existing calls may no longer compile, or may mean something else."};
inline constexpr check removed_flag{"removed-flag", severity::error,
                                    "A command-line flag is removed", "Scripts that pass it fail."};
inline constexpr check removed_summary{
    "removed-summary", severity::error, "A summary's tag is removed",
    "Scripts that read the results by this tag no longer find it."};
inline constexpr check no_test{"no-test", severity::warning, "Device code changed, and no test did",
                               "A benchmark does not notice wrong results, so only the existing "
                               "tests guard the new behaviour."};
/// Its findings bring their own severity and consequence.
inline constexpr check reviewer{"reviewer", severity::warning, "Found by the outside reviewer", ""};

inline constexpr std::array all{
    &launch_stream,     &sync_tag,     &timed_allocation, &timed_generation, &manual_timer,
    &undeclared_axis,   &axis_type,    &no_race,          &race_regression,  &removed_declaration,
    &changed_signature, &removed_flag, &removed_summary,  &no_test,          &reviewer};
}  // namespace checks

using findings = std::vector<finding>;
}  // namespace photofinish::review
