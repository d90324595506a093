#pragma once

#include "support/files.hpp"

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace photofinish::workspace {
/// What Ninja or Make said as a build failed.
struct build_failure {
  bool is_of_a_known_tool = false;
  /// Those that were asked for, and that it has no rule for.
  std::vector<std::string> unknown_targets;

  /// From what the log holds past the offset `start`.
  static build_failure in(const fs::path& log, std::uintmax_t start,
                          const std::set<std::string>& targets);
};
}  // namespace photofinish::workspace
