#pragma once

#include "support/files.hpp"

namespace photofinish::workspace {
/// Without `.`, `..` or a final slash. Links are not followed.
inline fs::path normal_path(const fs::path& path) {
  const auto normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// Whether `path` is `folder` or under it, once links are followed. Neither need exist.
inline bool lies_within(const fs::path& folder, const fs::path& path) {
  const auto route = fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !route.empty() && *route.begin() != "..";
}
}  // namespace photofinish::workspace
