#pragma once

#include <optional>
#include <string_view>

namespace photofinish {
/// The enumerator, from 0 to `last`, whose `name` is `word`.
template <typename Enum>
std::optional<Enum> enumerator_named(std::string_view word, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (word == name(static_cast<Enum>(value))) return static_cast<Enum>(value);
  }
  return std::nullopt;
}
}  // namespace photofinish
