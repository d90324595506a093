#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::audit {
/// With quotes and backslashes resolved, but no variables.
std::vector<std::string> shell_words(std::string_view line);

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);
void replace_all(std::string& text, const std::string& old, std::string_view fresh);
}  // namespace photofinish::audit
