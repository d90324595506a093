#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
/// By the axes' names, as the benchmark spells them: {{"T{ct}", "I32"}}.
using axis_values = std::map<std::string, std::string>;

/// "T" for the placeholders "T" and "sizeof(T)".
std::string_view axis_part(std::string_view placeholder);

/// The axis that a placeholder reads: `T`, `T{ct}` and `sizeof(T)` all read the axis "T{ct}".
std::optional<std::string> axis_of(std::string_view placeholder,
                                   const std::vector<std::string>& axis_names);

/// The axis's value or, for `sizeof(...)`, the bytes of the type that it names.
/// @throws bad_input if there is no such axis, or the type's size is not known.
std::string axis_text(std::string_view placeholder, const axis_values& axes);
}  // namespace photofinish::tune
