#pragma once

#include "ab/change.hpp"
#include "workspace/build_place.hpp"

namespace photofinish::ab {
/// Which folders the sides are built in, as the flags and the configuration say.
struct build_places {
  results::per_side<workspace::build_place> sides;
  fs::path users_folder;  // the one that they named, even if this race cannot use it
  std::vector<std::string> warnings;
  std::vector<std::string> notes;

  /// Writes nothing of the user's.
  /// @throws bad_input if a folder cannot serve.
  build_places(const build_request& asked, const repo::repository& user,
               const workspace::cache& cache, const change& raced);

  /// Those that lie in the working tree, from its root.
  std::vector<std::string> within(const repo::repository& user) const;

 private:
  void place_target(const fs::path& folder, bool is_demanded, const repo::checkout& store,
                    const change& raced);
  void place_base(const fs::path& folder, const repo::repository& user, const change& raced);
  void describe_prebuilt(const fs::path& folder, const repo::repository& user, const change& raced);
};

/// The working tree that CMake configured a build folder from, or else the folder that it did.
/// Empty if it is no CMake build.
fs::path tree_behind(const fs::path& build_folder);
}  // namespace photofinish::ab
