#pragma once

// fmt's formatting code is compiled once, in format.cpp. Its assertions would need it everywhere.
#define FMT_ASSERT(condition, message) static_cast<void>(sizeof(condition))
#include <fmt/core.h>

#include <string>

namespace photofinish {
std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, at a fraction of its compile time.
template <typename... Args>
std::string formatted(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}
}  // namespace photofinish
