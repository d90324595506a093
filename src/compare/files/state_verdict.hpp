#pragma once

#include "compare/comparison.hpp"
#include "compare/files/rules.hpp"

namespace photofinish::compare {
struct state_question {
  std::string metric;  // empty for the state's own time
  std::optional<results::direction> better;
  double threshold = 0;
};

void teach(judge& rule, const matched_state& state, const state_question& question);

/// All but its suite. A metric with no known direction is judged as if lower were better.
state_comparison verdict_on(judge& rule, const matched_state& state,
                            const state_question& question);
}  // namespace photofinish::compare
