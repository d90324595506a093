#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::workspace {
/// The words that stand for each `{name}`. Other braces, and a shell's `${name}`, stay as they are.
using placeholders = std::map<std::string, std::vector<std::string>>;

std::string expand(std::string_view text, const placeholders& values);

/// Each word reaches the command unchanged, whether or not the placeholder stands in quotes.
std::string expand_for_shell(std::string_view script, const placeholders& values);
}  // namespace photofinish::workspace
