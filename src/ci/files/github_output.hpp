#pragma once

#include <string>

namespace photofinish::ci {
/// In a step of GitHub Actions, makes these NAME=VALUE lines its outputs. Elsewhere, nothing.
void set_step_outputs(const std::string& lines);
}  // namespace photofinish::ci
