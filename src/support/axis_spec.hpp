#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish {
/// The value of `-a`: `name[flags]=values`.
struct axis_spec {
  std::string name;
  bool power_of_two = false;
  std::string values;

  /// @throws bad_input
  static axis_spec parse(std::string_view text);
};

/// `v` or `[a,b]`.
/// @throws bad_input
std::vector<std::string> string_values(std::string_view text);

/// A whole number, also as `1e6` or `2^20`.
/// @throws bad_input
std::int64_t integer_value(std::string_view text);

/// @throws bad_input
double real_value(std::string_view text);

/// `v`, `a,b`, `[a,b]`, `[start:stop]` or `[start:stop:stride]`.
/// @throws bad_input
std::vector<std::int64_t> integer_values(std::string_view text);
std::vector<double> real_values(std::string_view text);
}  // namespace photofinish
