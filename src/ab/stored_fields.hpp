#pragma once

#include "results/sides.hpp"
#include "support/json.hpp"

// What the files of an unfinished race share. The library's macros write and read each field under
// its own name, so the names that they list are a stored format.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::json& to, const std::optional<T>& value) {
    if (value) to = *value;
  }
  static void from_json(const nlohmann::json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.get<T>();
  }
};

namespace photofinish::results {
template <typename T>
void to_json(nlohmann::json& to, const per_side<T>& pair) {
  to = {{"base", pair.base}, {"target", pair.target}};
}
template <typename T>
void from_json(const nlohmann::json& from, per_side<T>& pair) {
  for (const auto one : both_sides) pair[one] = from.at(name(one)).get<T>();
}
}  // namespace photofinish::results

namespace photofinish::ab {
using record = nlohmann::json;

inline std::string line_of(const record& value) {
  return value.dump(-1, ' ', false, record::error_handler_t::replace) + "\n";
}
}  // namespace photofinish::ab
