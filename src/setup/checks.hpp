#pragma once

#include "setup/findings.hpp"

/// What `doctor` looks at. None of it changes anything.
namespace photofinish::setup {
/// The driver, other users and clocks. Finding every GPU busy is a problem only if one is needed.
findings check_gpus(bool is_needed);

/// git, gh and the compiler cache.
findings check_tools();

struct project_checks {
  findings found;
  bool needs_gpu = false;
};

/// The repository around the current folder, and its configuration. This runs `build.require`.
project_checks check_project();

/// Or built into the shell.
bool is_on_path(const std::string& program);
}  // namespace photofinish::setup
