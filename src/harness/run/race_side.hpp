#pragma once

#include "harness/options/run_request.hpp"

#include <string>

/// This program as one side of `photofinish ab`.
namespace photofinish::harness {
bool is_racing();

/// Tells the race that the command line is unusable, and why.
void refuse_race(const std::string& reason);

/// Says what to race. The request must last until `serve_race`.
void enter_race(nvbench::detail::run_request& request);

/// Runs states and takes samples as the race asks, until it says to quit. A main with its own loop
/// over the benchmarks calls it for each, so later calls do nothing.
void serve_race();
}  // namespace photofinish::harness
