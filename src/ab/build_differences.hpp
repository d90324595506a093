#pragma once

#include "ab/builds.hpp"

namespace photofinish::ab {
/// For when base is configured, to spare an hour's build that could not be raced.
/// @throws cannot_finish at a difference that neither the change explains nor the user allows.
void stop_if_configured_unlike(const request& asked, const change& raced, const builds& places);

/// Compares how the sides were built, and puts what differs in `result`. `binaries` are the
/// programs and libraries that both have made.
/// @throws cannot_finish, as above.
void compare_builds(const request& asked, const change& raced, const builds& places,
                    const std::set<std::pair<fs::path, fs::path>>& binaries,
                    compare::comparison& result);
}  // namespace photofinish::ab
