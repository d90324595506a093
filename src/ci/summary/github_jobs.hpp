#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::ci {
using seconds = std::int64_t;

/// `missing`: nothing says how it ended, or it has not.
enum class outcome { passed, failed, cancelled, skipped, missing };

/// From a job's conclusion or `job.status`. Nothing for a word that GitHub does not use.
std::optional<outcome> outcome_named(std::string_view conclusion);

struct time_span {
  seconds start = 0;
  seconds end = 0;

  seconds length() const { return end - start; }
};

struct github_job {
  std::string name;
  std::uint64_t attempt = 0;
  outcome ending = outcome::missing;
  std::optional<time_span> time;
  std::optional<seconds> command;  // of its main step
};

/// The REST API's list of a run's jobs, in any number of pages, or that of `gh run view`.
/// The main step is the one of that name, or with no name the longest.
/// @throws bad_input
std::vector<github_job> read_github_jobs(const std::string& path, const std::string& main_step);

/// `run` is a number or a URL. A number belongs to `repository`, or else to the one that gh finds.
/// @throws bad_input, or cannot_finish if GitHub does not answer.
std::vector<github_job> fetch_github_jobs(const std::string& run, const std::string& repository,
                                          const std::string& main_step);
}  // namespace photofinish::ci
