#pragma once

#include "results/sides.hpp"

namespace photofinish::race {
/// The side that goes first. Rounds count from 0.
inline results::side lead_of(std::size_t round) { return results::both_sides[round % 2]; }
}  // namespace photofinish::race
