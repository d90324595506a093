#pragma once

#include "support/files.hpp"

namespace photofinish::workspace {
/// Whether `path` is `folder` or under it, once links are followed. Neither need exist.
inline bool lies_within(const fs::path& folder, const fs::path& path) {
  const auto route = fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !route.empty() && *route.begin() != "..";
}
}  // namespace photofinish::workspace
