#pragma once

#include "repo/repository.hpp"

#include <map>
#include <string>
#include <vector>

namespace photofinish::repo {
/// What moving a checkout did to its files.
struct file_changes {
  std::vector<std::string> paths;
  bool removed_any = false;
  bool started_afresh = false;
};

/// The commit at which a parent holds a submodule.
struct pin {
  std::string path;
  std::string commit;
};

/// A working copy of our own. It is a separate repository that borrows the user's objects, so
/// theirs never learns of it, and builds that ask git for a version still work.
class checkout {
 public:
  /// Creates it if need be. `user` outlives it. A submodule's keeps its objects in `store`.
  checkout(const repository& user, fs::path folder, fs::path store = {});

  const repository& user() const { return *m_user; }
  const fs::path& folder() const { return m_folder; }
  /// The folder of its submodules' stores, which both sides share.
  fs::path submodule_stores() const;

  /// A commit, stored here alone, of the user's files as they are now: staged, unstaged and
  /// untracked, in submodules too. Of the untracked, those that are ignored, under `left_out` or in
  /// a CMake build folder are not. It is `head` if they do not differ from it.
  std::string snapshot_working_tree(const std::string& head,
                                    const std::vector<std::string>& left_out) const;

  std::vector<pin> submodules_of(const std::string& commit) const;

  bool tracks(const fs::path& file) const;
  /// Removes what builds have left among the sources.
  void clean() const;

  std::string tree_of(const std::string& commit) const;

  /// Rewrites only the files that differ, so that a build redoes only what changed. Submodules
  /// are left to `place_submodules`.
  file_changes move_to(const std::string& commit) const;

  /// Nothing if the commit has no such file.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;

  /// A renamed file has both of its paths. A changed submodule has its own, and those of its files
  /// if both of its commits are at hand.
  std::vector<std::string> paths_that_differ(const std::string& from, const std::string& to) const;

  /// Whether a file that matches one of the globs differs between the commits, or may do so in a
  /// changed submodule.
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
  void snapshot_submodules(const git& snapshot, const std::string& head) const;
  /// By path, the commits of each submodule that differs: two, or one if it was added or removed.
  std::map<std::string, std::vector<std::string>> moved_pins(const std::string& from,
                                                             const std::string& to) const;
  void write_files(const std::string& commit) const;
  fs::path own(const std::string& name) const { return m_folder / ".git" / name; }

  /// git in the user's repository, whose settings and filters apply, but writing only here.
  git borrowed_git(const fs::path& index) const;

  const repository* m_user;
  fs::path m_folder;
  fs::path m_store;
};
}  // namespace photofinish::repo
