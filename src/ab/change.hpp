#pragma once

#include "ab/request.hpp"
#include "repo/checkout.hpp"
#include "repo/hidden_tokens.hpp"
#include "workspace/config.hpp"

#include <memory>

namespace photofinish::ab {
/// Which two commits are raced, and the configuration that governs them.
struct change {
  /// A working tree with edits is a snapshot of them. Base's is empty in a race against itself.
  results::per_side<std::string> commits;
  results::per_side<compare::side_description> sides;
  bool is_working_tree = false;
  /// Someone else's code, of which nothing may run before the user has seen the plan.
  bool is_foreign = false;
  std::optional<compare::raced_pull_request> pull_request;
  std::string accepting_label;  // if the pull request has it
  /// Keeps GitHub's tokens from a pull request's builds and benchmarks.
  std::shared_ptr<repo::hidden_tokens> tokens;
  workspace::config config;
  std::vector<std::string> paths;  // of the files that differ; a renamed one has both
  std::vector<std::string> notes;

  /// Fills in the sides, and what is worth knowing about them.
  void describe(compare::comparison& result) const;
};

/// Runs nothing of the project's, and moves no files. Commits that the user's repository lacks are
/// stored in `store`.
/// @throws bad_input, or cannot_finish if a pull request cannot be fetched or merged.
change find_change(const request& asked, const repo::repository& user, const repo::checkout& store,
                   bool against_itself);
}  // namespace photofinish::ab
