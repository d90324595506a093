#pragma once

#include "compare/comparison.hpp"

/// Whether some comparisons are the shards of one race.
namespace photofinish::compare {
/// @throws bad_input if it is no shard.
const shard_description& shard_of(const comparison& one);
bool has_listed_states(const comparison& one);

/// @throws bad_input naming those that are missing, repeated, damaged or of another race.
void require_one_whole_race(const std::vector<comparison>& shards);

/// Of the shards in one message.
inline constexpr std::size_t most_named = 10;
}  // namespace photofinish::compare
