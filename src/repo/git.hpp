#pragma once

#include "support/files.hpp"
#include "support/process.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::repo {
/// Removes the variables by which a git hook would aim every child at the user's repository.
environment_changes without_git_variables();

/// Of SHA-1 or SHA-256, and not abbreviated.
bool is_whole_hash(const std::string& text);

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

  /// Nothing if the ref names no commit.
  std::optional<std::string> find_commit(const std::string& ref) const;
  /// How many commits `ahead` has that `commit` lacks.
  std::size_t commits_behind(const std::string& commit, const std::string& ahead) const;

  /// Makes an empty repository that can borrow the objects of `lender`.
  void init_like(const git& lender) const;

  /// With an author and a date that are fixed, so that the same content gives the same commit.
  std::string commit_tree(const std::string& tree, const std::vector<std::string>& parents,
                          const std::string& message) const;

  captured capture(const std::vector<std::string>& arguments) const;
};
}  // namespace photofinish::repo
