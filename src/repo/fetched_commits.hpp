#pragma once

#include "repo/repository.hpp"

#include <string>
#include <vector>

namespace photofinish::repo {
struct merge_result {
  std::string commit;  // empty if there are conflicts
  std::vector<std::string> conflicts;
};

/// A bare repository of our own for what the user's may lack. It has whole histories and borrows
/// nothing, so it does not matter how shallow the user's is, or what is pruned there.
class fetched_commits {
 public:
  /// Creates it if need be. `user` outlives it.
  fetched_commits(const repository& user, fs::path folder);

  /// Fetches a pull request's head and its base branch, with the user's settings and credentials.
  /// `source` is the name of one of the user's remotes, or a URL.
  /// @throws cannot_finish
  void fetch_pull_request(const std::string& source, std::uint64_t number,
                          const std::string& base_branch) const;
  std::string head() const;
  std::string base_tip() const;

  /// Nothing if no commit here has that hash, whole or shortened.
  std::optional<std::string> find(const std::string& hash) const;
  /// Copies a commit from the user's repository, unless it is here already.
  void copy_from_user(const std::string& commit) const;

  std::optional<std::string> merge_base(const std::string& one, const std::string& other) const;
  /// How many commits `ahead` has that `commit` lacks.
  std::size_t commits_behind(const std::string& commit, const std::string& ahead) const;

  /// The same two commits always give the same one.
  merge_result merge(const std::string& head, const std::string& base) const;

 private:
  void create() const;
  void adopt_users_settings() const;
  captured fetch(const std::string& source, const std::vector<std::string>& refspecs) const;

  const repository* m_user;
  fs::path m_folder;
  git m_git;
};
}  // namespace photofinish::repo
