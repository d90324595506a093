#pragma once

#include "support/files.hpp"
#include "support/process.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::repo {
/// Removes the variables by which a git hook would aim every child at the user's repository.
environment_changes without_git_variables();

/// The git program, run in one folder with hooks and background helpers turned off.
struct git {
  fs::path directory;
  environment_changes environment = without_git_variables();
  bool keeps_final_newline = false;

  /// Its output, without the final newline.
  /// @throws cannot_finish, with git's own words.
  std::string run(const std::vector<std::string>& arguments) const;

  /// Nothing if git says no.
  std::optional<std::string> attempt(const std::vector<std::string>& arguments) const;

  /// With an author and a date that are fixed, so that the same content gives the same commit.
  std::string commit_tree(const std::string& tree, const std::vector<std::string>& parents,
                          const std::string& message) const;

  captured capture(const std::vector<std::string>& arguments) const;
};
}  // namespace photofinish::repo
