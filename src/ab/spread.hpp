#pragma once

#include "ab/contenders.hpp"
#include "ab/resume_file.hpp"

/// A race whose shards run side by side, on this machine's GPUs or through Slurm.
namespace photofinish::ab {
/// Races, merges and saves. Nothing, with nothing raced, where one process is to race it all. A
/// race that has begun stays in the shards, or the one process, that it began in.
/// @throws bad_input, cannot_finish
std::optional<compare::comparison> race_spread(const request& asked, contenders& sides,
                                               const std::vector<race::entry>& entries,
                                               const race::gpu_guard& guard,
                                               const compare::comparison& heading,
                                               results_folder& folder, resume_file& saved);
}  // namespace photofinish::ab
