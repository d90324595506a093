#pragma once

#include "repo/git.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace photofinish::repo {
/// Where a line of work left the branch that it is meant for.
struct fork_point {
  std::string branch;
  std::string commit;
  std::size_t commits_behind = 0;
};

using commit_list = std::vector<std::string>;

/// The user's repository. Nothing here writes to it.
class repository {
 public:
  /// @throws bad_input if `inside` is not in a git working tree.
  explicit repository(const fs::path& inside);

  const fs::path& root() const { return m_git.directory; }
  const git& commands() const { return m_git; }

  /// A file or folder of git's own, such as "index" or "objects".
  fs::path git_path(const std::string& name) const;

  /// @throws bad_input if the ref names no commit.
  std::string commit_of(const std::string& ref) const;

  /// Empty when HEAD is detached.
  std::string current_branch() const;

  /// The remotes whose URL is `address` or ends with it, however either is spelt. All, if it is
  /// empty.
  std::vector<std::string> remotes_at(const std::string& address) const;

  /// False for a shallow or a partial clone.
  bool has_whole_history() const;

  /// Folders of the working tree that are repositories of their own, but not submodules.
  std::vector<std::string> untracked_repositories() const;

  /// The commits that the working tree builds on: HEAD, and in mid-merge the one being merged.
  commit_list working_tree_parents() const;

  /// Where work that builds on `parents` left `branch`.
  /// @throws bad_input if they share no history.
  fork_point fork_point_from(const std::string& branch, const commit_list& parents) const;

  /// The same from upstream main. Given `upstream`, a URL or its OWNER/NAME ending, that is the
  /// remote; otherwise it is the remote whose main branch the work left most recently.
  /// @throws bad_input if there is no such branch.
  fork_point fork_point_from_main(const std::string& upstream, const commit_list& parents) const;

 private:
  std::optional<std::string> merge_base(const std::string& branch, commit_list parents) const;
  std::vector<std::string> main_branches_of(const std::string& remote) const;
  std::vector<std::string> main_branches(const std::string& upstream) const;

  git m_git;
};
}  // namespace photofinish::repo
