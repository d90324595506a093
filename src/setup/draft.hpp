#pragma once

#include "support/files.hpp"

#include <map>
#include <string>
#include <vector>

namespace photofinish::setup {
/// CMake variables by name. A value may hold {source} and {build}.
using definitions = std::map<std::string, std::string>;

struct draft_suite {
  std::string name;
  std::string executable;
  std::string target;  // empty for a glob
};

/// What `init` has found out about a project.
struct draft {
  fs::path project;  // the folder of the top CMakeLists.txt, from the repository's root
  std::string generator;
  definitions options;
  std::string directory;  // the user's build folder, if one is to be reused
  std::vector<draft_suite> suites;
  bool gpu = true;

  /// With the placeholders still in it.
  std::vector<std::string> configure_arguments() const;

  /// As photofinish.toml.
  std::string text() const;
};
}  // namespace photofinish::setup
