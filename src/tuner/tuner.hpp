#pragma once

#include "tuner/request.hpp"
#include "tuner/tuning.hpp"

namespace photofinish::tuner {
/// Searches, confirms, and writes the header.
/// @throws bad_input; cannot_finish if base does not work, or no worker is left.
tuning run(const request& asked);
}  // namespace photofinish::tuner
