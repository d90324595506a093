#pragma once

#include "ci/summary/job_results.hpp"

#include <array>

namespace photofinish::ci {
struct figures {
  std::size_t jobs = 0;
  std::array<std::size_t, 5> by_outcome{};
  std::size_t timed_jobs = 0;
  seconds total = 0;
  seconds longest = 0;
  std::uint64_t cache_hits = 0;
  std::uint64_t cache_requests = 0;

  void add(const job_result& job);
  std::size_t count(outcome of) const { return by_outcome[static_cast<std::size_t>(of)]; }
  bool all_passed() const { return count(outcome::passed) == jobs; }
  /// Needs a timed job.
  seconds average() const { return total / static_cast<seconds>(timed_jobs); }
};

struct value_figures {
  std::string value;
  figures of_jobs;
};

/// In the order in which tags are shown.
enum class tag_standing { blamed, some_values_fail, every_value_fails, clean };

struct tag_block {
  std::string tag;
  figures of_jobs;
  std::vector<value_figures> values;
  tag_standing standing = tag_standing::clean;
  std::size_t blamed = 0;  // the value, if the standing says that there is one

  /// The blamed value never passed.
  bool is_damning() const { return values[blamed].of_jobs.count(outcome::passed) == 0; }
};

struct project_summary {
  std::string name;
  figures of_jobs;
  std::vector<tag_block> tags;
};

struct race_verdict {
  std::string verdict;
  std::string tally;  // "3 slower, 17 same"
  std::string base;
  std::string target;
  std::string unfinished;  // why, if it is
  std::size_t accepted = 0;
};

struct summary {
  plan planned;
  run_results results;
  figures of_jobs;
  std::optional<seconds> wall_time;
  std::vector<project_summary> projects;
  std::optional<race_verdict> race;

  bool passed() const { return of_jobs.all_passed() && !planned.is_override; }
};

struct summary_request {
  std::string plan_file;
  std::string jobs_file;
  std::string run;
  std::string repository;
  std::string results_folder;
  std::string main_step;
  std::string race_file;
};

/// @throws bad_input, or cannot_finish if GitHub does not answer.
summary summarise(const summary_request& asked);

/// Unless `is_whole`, without the tags of projects that passed, and with only the longest jobs.
std::string terminal_view(const summary& run, bool is_whole);
/// Fits in a comment on GitHub, or if `is_whole`, on a run's page.
std::string markdown_view(const summary& run, bool is_whole);
/// `photofinish.ci-summary/1`
std::string json_view(const summary& run);

/// Replaces our last summary on the pull request. Given the `head` that the run was of, it posts
/// nothing once the pull request has moved on.
/// @throws bad_input or cannot_finish
void post_summary(const summary& run, const std::string& pull_request, const std::string& head);
}  // namespace photofinish::ci
