#pragma once

#include "results/sides.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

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

inline bad_input damage_in(const std::string& place, const std::exception& error) {
  std::string what = error.what();
  if (what.starts_with("[json.")) what.erase(0, what.find(' ') + 1);  // the library's own code
  return bad_input{formatted("cannot go on from {}: {}", place, printable(shortened(what, 200)))};
}
}  // namespace photofinish::ab
