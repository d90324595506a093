#pragma once

#include "compare/files/suite.hpp"

#include <string>
#include <vector>

namespace photofinish::compare {
/// The recorded metric that a user means by `typed`: its own name, a summary's tag or
/// column, or a word such as "batch" or "memory". Null for "time", each state's own.
/// @throws bad_input listing those that the files have.
const results::metric* metric_meant_by(const std::string& typed,
                                       const std::vector<file_suite>& suites);
}  // namespace photofinish::compare
