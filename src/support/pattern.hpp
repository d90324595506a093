#pragma once

#include <functional>
#include <string>

namespace photofinish {
/// Tests whether a whole name matches an extended regular expression, as in `grep -xE`.
/// @throws bad_input if `pattern` is not one.
std::function<bool(const std::string&)> whole_name_matcher(const std::string& pattern);
}  // namespace photofinish
