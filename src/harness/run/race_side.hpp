#pragma once

#include "harness/options/run_request.hpp"

#include <string>

/// This program as one side of `photofinish ab`.
namespace photofinish::harness {
bool is_racing();

/// Tells the race that the command line is unusable, and why.
void refuse_race(const std::string& reason);

/// Runs states and takes samples as the race asks, until it says to quit.
void serve_race(nvbench::detail::run_request& request);
}  // namespace photofinish::harness
