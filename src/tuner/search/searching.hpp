#pragma once

#include "tuner/search/runner.hpp"

namespace photofinish::tuner {
/// Goes on from the stored trials, and then looks again at the best, all before the deadline.
/// Returns how many variants earlier runs had tried.
std::size_t search_until(double deadline, const session& context, scoreboard& board, trials& store);
}  // namespace photofinish::tuner
