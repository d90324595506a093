#pragma once

#include "ci/summary/summary.hpp"

/// Wording that the views of a summary share. Every figure truncates.
namespace photofinish::ci {
const char* name(outcome of);
const char* icon_for(const figures& of_jobs);

/// "Pass: 80%/5 | Total: 1h 58m | Avg: 23m 38s | Max: 41m 00s | Hits: 67%/203"
std::string figures_phrase(const figures& of_jobs);
std::string headline(const summary& run);

/// With the sides' names put through `quoted`.
std::string race_phrase(const race_verdict& race, std::string (*quoted)(std::string_view));

/// The tag's line, and an aligned line for each value. Of more than `most`, failing ones first.
std::string block_lines(const tag_block& block, std::size_t most_values);

/// Failures first.
std::vector<const job_result*> unsuccessful_jobs(const summary& run);
/// Those with a time, longest first.
std::vector<const job_result*> by_duration(const std::vector<job_result>& jobs);
/// The job's duration, its main command's, and the overhead.
strings time_cells(const job_result& job);
std::optional<std::int64_t> overhead_percent(const job_result& job);
}  // namespace photofinish::ci
