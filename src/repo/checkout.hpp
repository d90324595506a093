#pragma once

#include "repo/repository.hpp"

#include <string>
#include <vector>

namespace photofinish::repo {
/// What moving a checkout did to its files.
struct file_changes {
  std::vector<std::string> paths;
  bool removed_any = false;
  bool started_afresh = false;
};

/// A working copy of our own. It is a separate repository that borrows the user's objects, so
/// theirs never learns of it, and builds that ask git for a version still work.
class checkout {
 public:
  /// Creates it if need be. `user` outlives it.
  checkout(const repository& user, fs::path folder);

  /// A commit, stored here alone, of the user's files as they are now: staged, unstaged and
  /// untracked, but not ignored or under `left_out`. It is `head` if they do not differ from it.
  std::string snapshot_working_tree(const std::string& head,
                                    const std::vector<std::string>& left_out) const;

  /// The folders that a commit holds as repositories of their own. Their files are in no checkout.
  std::vector<std::string> submodules_of(const std::string& commit) const;

  bool tracks(const fs::path& file) const;
  /// Removes what builds have left among the sources.
  void clean() const;

  std::string tree_of(const std::string& commit) const;

  /// Rewrites only the files that differ, so that a build redoes only what changed.
  file_changes move_to(const std::string& commit) const;

  /// Nothing if the commit has no such file.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;

  /// A renamed file has both of its paths.
  std::vector<std::string> paths_that_differ(const std::string& from, const std::string& to) const;

  /// Whether a file that matches one of the globs differs between the commits.
  bool differs_under(const std::vector<std::string>& globs, const std::string& from,
                     const std::string& to) const;

  /// Beside both sides' folders: a repository of commits that were fetched, if any ever were.
  fs::path fetched_folder() const { return m_folder.parent_path().parent_path() / "fetched"; }
  /// Makes the user's objects and tags, and the fetched commits, known here.
  void copy_names_from_user() const;
  /// For commands that only read commits.
  git reader() const { return borrowed_git(own("index")); }

 private:
  void create() const;
  void write_files(const std::string& commit) const;
  fs::path own(const std::string& name) const { return m_folder / ".git" / name; }

  /// git in the user's repository, whose settings and filters apply, but writing only here.
  git borrowed_git(const fs::path& index) const;

  const repository* m_user;
  fs::path m_folder;
};
}  // namespace photofinish::repo
