#pragma once

#include "workspace/cache.hpp"

#include <string>
#include <vector>

namespace photofinish::ab {
/// Where to build the sides. The folders are absolute and free of links, or empty.
struct build_request {
  std::string target_folder;
  bool spares_users_folder = false;  // whatever the configuration says
  std::string base_folder;
  bool allows_differences = false;
  workspace::cache_settings cache;

  /// The flags that a repetition of the race needs. The cache's do not change its result.
  std::vector<std::string> repeated(bool names_a_commit) const {
    std::vector<std::string> words;
    if (!names_a_commit && !target_folder.empty()) words = {"--target-build", target_folder};
    if (!names_a_commit && spares_users_folder) words.emplace_back("--no-target-build");
    if (!base_folder.empty()) words.insert(words.end(), {"--base-build", base_folder});
    if (allows_differences) words.emplace_back("--allow-build-differences");
    return words;
  }
};
}  // namespace photofinish::ab
