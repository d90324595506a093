#pragma once

#include "ab/estimates.hpp"
#include "dispatch/batch.hpp"
#include "race/race.hpp"

/// From what the workers have left in their folders to one race.
namespace photofinish::ab {
/// It is unfinished unless every shard is done.
/// @throws bad_input if a worker refused the request; cannot_finish if the shards do not agree.
compare::comparison merged_shards(const dispatch::batch& work, const compare::comparison& heading);

/// Puts them where a race in one process would have.
void gather_samples_and_logs(const dispatch::batch& work, const std::vector<race::entry>& entries);

/// For shards that each finished at their first attempt.
suite_durations summed_durations(const dispatch::batch& work);
}  // namespace photofinish::ab
