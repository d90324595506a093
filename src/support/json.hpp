#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

namespace photofinish {
using json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 are replaced, so that a strange name cannot cost a result.
inline std::string json_text(const json& value, int indent = -1) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

template <typename T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

inline json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }
}  // namespace photofinish
