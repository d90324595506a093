#pragma once

#include "repo/repository.hpp"
#include "setup/draft.hpp"

#include <optional>

namespace photofinish::setup {
struct init_request {
  std::string layout;               // empty to detect one; "none" to treat it as any project
  std::optional<fs::path> project;  // from the current folder, as is the next
  std::optional<fs::path> build_folder;
  bool reuses_build = true;
  definitions options;  // these override whatever is found
};

/// Unless its layout is a known one, this configures the project, and so runs its CMake code.
/// @throws bad_input if there is no CMake project, or it has no benchmark.
/// @throws cannot_finish if it does not configure.
draft draft_configuration(const repo::repository& user, const init_request& asked);
}  // namespace photofinish::setup
