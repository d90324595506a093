#pragma once

#include "ab/request.hpp"
#include "repo/checkout.hpp"
#include "workspace/config.hpp"

namespace photofinish::ab {
/// Which two commits are raced, and the configuration that governs them.
struct change {
  /// A working tree with edits is a snapshot of them. Base's is empty in a race against itself.
  results::per_side<std::string> commits;
  results::per_side<compare::side_description> sides;
  bool is_working_tree = false;
  /// Someone else's code, of which nothing may run before the user has seen the plan.
  bool is_foreign = false;
  workspace::config config;
  std::vector<std::string> paths;  // of the files that differ; a renamed one has both
  std::vector<std::string> notes;

  /// Fills in the sides, and what is worth knowing about them.
  void describe(compare::comparison& result) const;
};

/// Runs nothing of the project's, and moves no files. Commits that the user's repository lacks are
/// stored in `store`.
/// @throws bad_input
change find_change(const request& asked, const repo::repository& user, const repo::checkout& store,
                   bool against_itself);
}  // namespace photofinish::ab
