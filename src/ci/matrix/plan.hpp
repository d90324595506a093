#pragma once

#include "ci/markup.hpp"

#include <map>

namespace photofinish::ci {
using tag_values = std::map<std::string, std::string>;

struct planned_job {
  std::string id;
  std::string name;
  std::string group;
  std::string full_name;
  std::string runner;
  std::string needs;      // an id, if it needs a job
  std::size_t stage = 1;  // one more than that of the job that it needs
  tag_values tags;        // as people read them
  tag_values run;         // what a workflow needs to run it
  strings environment;

  /// The full name, unless GitHub would cut that short, and so make two jobs look alike.
  std::string github_name() const;
};

/// The jobs of one run of CI.
struct plan {
  std::string workflow;
  bool is_override = false;
  std::vector<planned_job> jobs;
};

struct runner_count {
  std::string runner;
  std::size_t jobs;
};

/// Largest first.
std::vector<runner_count> runner_counts(const plan& planned);

inline constexpr const char* override_notice =
    "The override workflow replaced the matrix, so this run fails. Empty it before merging.";

/// Reads what `json_view` wrote, as far as a summary needs it.
/// @throws bad_input
plan read_plan(const std::string& path);
}  // namespace photofinish::ci
