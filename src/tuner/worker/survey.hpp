#pragma once

#include "tuner/worker/orders.hpp"

namespace photofinish::tuner {
/// @throws bad_input if the program refuses the arguments.
survey take_survey(const survey_order& ordered, const race::gpu_guard& guard);
}  // namespace photofinish::tuner
