#pragma once

#include "ab/build_request.hpp"
#include "cli/command.hpp"

namespace photofinish::cli {
flag_list target_build_flags(ab::build_request& asked);
flag_list base_build_flags(ab::build_request& asked);

flag cache_dir_flag(workspace::cache_settings& settings);
flag_list cache_flags(workspace::cache_settings& settings);

/// For a race that builds nothing.
/// @throws bad_input if a build folder is named.
void refuse_build_folders(const ab::build_request& asked);
}  // namespace photofinish::cli
