#pragma once

#include "setup/draft.hpp"

namespace photofinish::setup {
/// A project that takes too long to configure, and downloads too much, to find out about by trying.
struct layout {
  std::string name;
  std::vector<std::string> landmarks;  // files that together mark it out
  draft settings;
  std::string benchmark_switch;
  /// Whether a build folder is worth reusing even though that switch is off in it.
  bool builds_a_library = false;

  bool fits(const fs::path& repository_root) const;
};

const std::vector<layout>& known_layouts();
}  // namespace photofinish::setup
