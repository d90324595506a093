#pragma once

#include "ab/build_request.hpp"
#include "cli/command.hpp"

#include <memory>

namespace photofinish::cli {
/// Each flag writes to the argument, and keeps it alive.
flag cache_dir_flag(const std::shared_ptr<workspace::cache_settings>& settings);

/// For every command that builds. Only `with_base` are there two sides.
void add_build_flags(std::vector<flag>& flags, const std::shared_ptr<ab::build_request>& asked,
                     bool with_base);

/// For a race that builds nothing.
/// @throws bad_input if a build folder is named.
void refuse_build_folders(const ab::build_request& asked);
}  // namespace photofinish::cli
