#pragma once

#include "compare/comparison.hpp"

namespace photofinish::ab {
/// Posts the report as the one comment of ours on the pull request that `reference` names.
/// `result` may come from a job that ran that pull request's code, so what it says of the pull
/// request is checked against GitHub, and its verdict is worked out again from its states.
/// @throws bad_input if it is another race's, or the head has moved since; cannot_finish.
void post_comment(compare::comparison result, const std::string& reference);
}  // namespace photofinish::ab
