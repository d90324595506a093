#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace photofinish::audit {
/// With quotes and backslashes resolved, but no variables.
std::vector<std::string> shell_words(std::string_view line);
}  // namespace photofinish::audit
