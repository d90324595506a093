#pragma once

#include "workspace/cache.hpp"

#include <string>

namespace photofinish::workspace {
struct clean_request {
  cache_settings cache;
  bool all = false;  // else only the folder of the repository that we are in
  bool dry_run = false;
};

/// Removes folders of the cache, and returns lines that say which, and what that freed.
/// @throws bad_input; cannot_finish if the one folder that was asked for is in use.
std::string clean(const clean_request& asked);
}  // namespace photofinish::workspace
