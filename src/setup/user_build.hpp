#pragma once

#include "repo/repository.hpp"
#include "setup/draft.hpp"
#include "workspace/cmake_cache.hpp"

namespace photofinish::setup {
/// A build folder that the user made. Nothing here writes to it.
class user_build {
 public:
  /// `project` is from the repository's root. `user` outlives this.
  /// @throws bad_input unless CMake made the folder for an optimised build of that project.
  user_build(const repo::repository& user, fs::path project, const fs::path& folder);

  /// In the usual places, the latest configured first.
  static std::vector<user_build> find(const repo::repository& user, const fs::path& project);

  /// From the repository's root, if it is inside.
  std::string name() const;
  const workspace::cmake_cache& cache() const { return m_cache; }

  /// What another folder needs to build alike, as far as this cache and the project's scripts tell.
  definitions settings() const;

  /// The rest, given the cache of a folder that was configured with those.
  definitions differences_from(const workspace::cmake_cache& other) const;

 private:
  std::string portable(const std::string& value) const;
  definitions declared_options() const;

  const repo::repository* m_user;
  fs::path m_project;
  fs::path m_folder;
  workspace::cmake_cache m_cache;
};
}  // namespace photofinish::setup
