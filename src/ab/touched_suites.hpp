#pragma once

#include "ab/suite_choice.hpp"
#include "workspace/cmake_model.hpp"

/// What the changed files say of the suites. `model` is the target's, or null.
namespace photofinish::ab {
/// Those of `suites` that are worth racing; all of them rather than none.
suite_choice touched_among(const suite_list& suites, const change& raced,
                           const workspace::side_folder& target,
                           const workspace::cmake_model* model);

/// Empty unless some suite's benchmark code differs between the sides.
std::string note_on_changed_benchmarks(const suite_list& suites, const change& raced,
                                       const builds& places, const workspace::cmake_model* model);

/// "a, b and 60 more".
std::string some_of(const std::vector<std::string>& names, std::size_t most = 8);
}  // namespace photofinish::ab
