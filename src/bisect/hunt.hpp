#pragma once

#include "bisect/referee.hpp"

namespace photofinish::bisect {
/// Narrows a line whose ends differ by `whole` down to a culprit or a range, following merges into
/// their branches. `result` has the range so far at any time.
/// @throws cannot_finish as the referee does.
void hunt(const line& commits, const estimate& whole, referee& judge_of_steps,
          const repo::repository& user, bisection& result);
}  // namespace photofinish::bisect
