#pragma once

#include "support/files.hpp"
#include "support/process.hpp"
#include "workspace/config.hpp"

#include <cstdint>
#include <map>
#include <string>

namespace photofinish::workspace {
/// The environment in which the sides' builds share compiled objects, through ccache or through
/// the launcher that the user has chosen.
class compiler_cache {
 public:
  struct places {
    fs::path files;  // for ccache's, unless the user has a place for them
    std::uint64_t cap = 0;
    fs::path users_build;  // if there is one, its launchers are ours too
    bool builds_there = false;
    std::vector<fs::path> roots;  // each holds one side's source and build
  };

  /// Does nothing.
  compiler_cache() = default;
  compiler_cache(const build_config& steps, places given);

  environment_changes for_our_build(const fs::path& root) const;

  /// Changes no command of a build that exists, since that would rebuild it.
  environment_changes for_users_build(const fs::path& root, const fs::path& build_folder) const;

 private:
  void adopt_ccache(const build_config& steps, const places& given);
  environment_changes shared(const fs::path& root) const;

  environment_changes m_launchers;
  environment_changes m_settings;
  bool m_has_ccache = false;
  std::map<std::string, std::string> m_users_settings;  // ccache's, where not its defaults
};
}  // namespace photofinish::workspace
