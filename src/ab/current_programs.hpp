#pragma once

#include "ab/builds.hpp"

namespace photofinish::ab {
/// We remove nothing from a folder of the user's, and build nothing in a prebuilt one. So there a
/// program that is present may be a leftover, and one that is absent may only be unbuilt.
/// @throws cannot_finish at either.
void check_programs_are_current(const suite_list& suites, const builds& places);
}  // namespace photofinish::ab
