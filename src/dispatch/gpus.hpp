#pragma once

#include "dispatch/batch.hpp"
#include "results/run.hpp"

namespace photofinish::dispatch {
/// A task exits with this when someone else has taken its GPU, which is then used no more.
inline constexpr int gpu_was_taken = 75;

/// Runs one task at a time on each GPU, and shows it that one alone. However this ends, no task is
/// left running.
/// @throws interrupted
void run_on_gpus(batch& work, const std::vector<results::gpu_description>& gpus);
}  // namespace photofinish::dispatch
