#pragma once

#include "compare/comparison.hpp"
#include "support/progress.hpp"

/// What `--explain` found, as a part of each view. Both are empty if no state has an explanation.
namespace photofinish::report {
std::vector<std::string> explanation_lines(const compare::comparison& result,
                                           const terminal& screen);

/// As many of the states as fit in `most_bytes`.
std::string explanation_markdown(const compare::comparison& result, std::size_t most_bytes);
}  // namespace photofinish::report
