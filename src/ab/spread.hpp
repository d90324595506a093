#pragma once

#include "ab/contenders.hpp"

/// A race whose shards run side by side, on this machine's GPUs or through Slurm.
namespace photofinish::ab {
/// Call it before anything is built.
/// @throws bad_input if the request cannot be spread as it says.
void check_spreading(const request& asked);

/// Races, merges and saves. Nothing, with nothing raced, where one process is to race it all.
/// @throws bad_input, cannot_finish
std::optional<compare::comparison> race_spread(const request& asked, const contenders& sides,
                                               const std::vector<race::entry>& entries,
                                               const race::gpu_guard& guard,
                                               const compare::comparison& heading,
                                               results_folder& folder);
}  // namespace photofinish::ab
