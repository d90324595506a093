#pragma once

#include "tuner/worker/orders.hpp"

namespace photofinish::tuner {
/// A smaller mean gain may well be an accident of the build.
inline constexpr double least_gain = 0.005;
/// On average, a winner that is no worse may seem this much slower.
inline constexpr double most_mean_loss = 0.01;

/// Races the two programs until each group's verdict is certain, or the budget ends.
/// @throws cannot_finish if there is no idle GPU.
verdicts race_and_judge(const race_order& ordered, race::gpu_guard& guard);
}  // namespace photofinish::tuner
