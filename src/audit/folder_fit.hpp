#pragma once

#include "workspace/cmake_cache.hpp"

#include <string>
#include <string_view>

/// Whether a build folder of the user's can serve a race. Each gives the reason why not, as a
/// clause about the folder, or nothing.
namespace photofinish::audit {
/// Given another generator CMake fails, and given another compiler it empties its cache.
std::string conflict_with_command(const workspace::cmake_cache& folder,
                                  const std::string& configure);

/// CMake keeps a setting's value when its default changes, as it may between these two texts of a
/// script. One that `configure` sets does not count.
std::string outdated_default(const workspace::cmake_cache& folder, const std::string& configure,
                             std::string_view old_script, std::string_view new_script);
}  // namespace photofinish::audit
