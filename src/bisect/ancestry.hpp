#pragma once

#include "repo/repository.hpp"

namespace photofinish::bisect {
struct commit {
  std::string sha;
  std::string subject;
  std::vector<std::string> parents;
};

/// Oldest first. Each commit is a parent of the next.
using line = std::vector<commit>;

/// From `good` to `bad`, by first parents wherever they lead to `good`.
/// @throws bad_input unless `good` is an ancestor of `bad`.
line line_between(const repo::repository& user, const std::string& good, const std::string& bad);

/// The branches that a commit merged into its parent `into`, each from where it left that parent.
std::vector<line> branches_merged_by(const repo::repository& user, const commit& merge,
                                     const std::string& into);
}  // namespace photofinish::bisect
