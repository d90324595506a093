#pragma once

#include "compare/comparison.hpp"

namespace photofinish::compare {
/// The whole race, from each of its shards once, in any order. No state is judged again. It is
/// unfinished if a shard is, and says which. It has no folder; errors name a shard's `folder`.
/// @throws bad_input naming the shards that are missing, repeated or of another race.
comparison merge(std::vector<comparison> shards);
}  // namespace photofinish::compare
