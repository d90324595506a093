#pragma once

#include "tuner/session.hpp"
#include "tuner/tuning.hpp"

namespace photofinish::tuner {
/// What a confirmation is likely to take.
double seconds_to_confirm(const session& context);

/// Picks each group's winner and races it, and then runners-up, while there is time.
std::vector<group_result> confirm_winners(const session& context, const scoreboard& board,
                                          double deadline, strings& notes);
}  // namespace photofinish::tuner
