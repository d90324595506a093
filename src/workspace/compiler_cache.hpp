#pragma once

#include "support/files.hpp"
#include "support/process.hpp"
#include "workspace/config.hpp"

#include <cstdint>

namespace photofinish::workspace {
/// The environment in which builds use ccache, or the launcher that the user has chosen.
///
/// An object holds its source's path wherever __FILE__ is used, and a program may read files by
/// it. So two sides share objects only if those are compiled with a path that is right for both.
class compiler_cache {
 public:
  struct places {
    fs::path folder;  // ours, for ccache's files unless the user has a place for them
    std::uint64_t cap = 0;
    fs::path users_build;  // if there is one, its launchers are ours too
  };

  /// Does nothing.
  compiler_cache() = default;
  compiler_cache(const config& settings, const places& given);

  /// Whether objects may be given paths that start from the side's source folder.
  bool may_share() const { return !m_wrapper.empty(); }

  /// `root` holds the side's source folder.
  environment_changes for_our_build(const fs::path& root, const fs::path& build_folder) const;

  /// It gets none of our objects, and none of its commands change.
  environment_changes for_users_build() const { return m_for_all; }

 private:
  environment_changes m_for_all;
  environment_changes m_for_ours;
  fs::path m_wrapper;
};
}  // namespace photofinish::workspace
