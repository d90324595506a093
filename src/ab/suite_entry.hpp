#pragma once

#include "ab/builds.hpp"

namespace photofinish::ab {
/// A suite of the configuration as a race takes it, with the request's selection or else its skim.
race::entry entry_for(const workspace::suite_config& suite, const request& asked,
                      const builds& places, results_folder& folder);
}  // namespace photofinish::ab
