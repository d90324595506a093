#pragma once

#include "support/files.hpp"

#include <map>
#include <string>

namespace photofinish::workspace {
/// What CMake remembers of a build folder, in its CMakeCache.txt.
struct cmake_cache {
  struct entry {
    std::string type;  // BOOL, STRING, INTERNAL, ...
    std::string value;
  };
  std::map<std::string, entry> entries;

  /// No entries if the folder has no such file.
  static cmake_cache of(const fs::path& build_folder);

  /// Empty if it is not set.
  std::string value(const std::string& name) const;
};
}  // namespace photofinish::workspace
