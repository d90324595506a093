#pragma once

#include "tuner/search/runner.hpp"

namespace photofinish::tuner {
/// Goes on from the stored trials or the first builds, and then looks again at the best, all before
/// the deadline. Returns how many variants earlier runs had tried.
std::size_t search_until(double deadline, const session& context, scoreboard& board, trials& store,
                         first_builds begun);
}  // namespace photofinish::tuner
