#pragma once

#include "compare/comparison.hpp"
#include "compare/files/rules.hpp"

namespace photofinish::compare {
struct state_question {
  std::optional<measure> metric;  // none for the state's own time
  double threshold = 0;
};

void teach(judge& rule, const matched_state& state, const state_question& question);

/// All but its suite.
state_comparison verdict_on(judge& rule, const matched_state& state,
                            const state_question& question);
}  // namespace photofinish::compare
