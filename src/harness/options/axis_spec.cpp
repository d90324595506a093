#include "harness/options/axis_spec.hpp"

#include "harness/axes.hpp"
#include "harness/grid.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nvbench/range.cuh>

#include <algorithm>
#include <cmath>

namespace photofinish::harness {
namespace {
bool is_bracketed(std::string_view text) { return text.starts_with('[') && text.ends_with(']'); }

std::string_view without_brackets(std::string_view text) {
  text = trimmed(text);
  if (is_bracketed(text)) return trimmed(text.substr(1, text.size() - 2));
  if (text.starts_with('[')) throw bad_input(formatted("'{}' lacks its closing ']'", text));
  return text;
}

/// Commas inside a type's own brackets, as in `pair<int, int>`, do not separate items.
std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items(1);
  const bool nests = std::ranges::count(list, '<') == std::ranges::count(list, '>');
  int depth = 0;
  for (const char c : list) {
    if (c == '(' || (nests && c == '<')) ++depth;
    if (depth > 0 && (c == ')' || (nests && c == '>'))) --depth;
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (auto& item : items) {
    item = std::string(trimmed(item));
    if (item.empty()) throw bad_input(formatted("the list '{}' has an empty value", list));
  }
  return items;
}

template <typename Number>
std::vector<Number> numeric_values(std::string_view text, Number (*parse)(std::string_view)) {
  const auto inner = without_brackets(text);
  const bool is_range = inner.find(':') != std::string_view::npos;
  std::vector<Number> numbers;
  for (const auto& item : is_range ? split(inner, ':') : list_items(inner)) {
    numbers.push_back(parse(item));
  }
  if (!is_range) return numbers;

  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() != 3 || numbers[0] > numbers[1] || numbers[2] <= 0) {
    throw bad_input(
        formatted("'{}' is not [start:stop:stride] with start <= stop and stride > 0", text));
  }
  const double span = static_cast<double>(numbers[1]) - static_cast<double>(numbers[0]);
  if (span / static_cast<double>(numbers[2]) >= most_states) {
    throw bad_input(formatted("'{}' has over {} values", text, most_states));
  }
  return nvbench::range(numbers[0], numbers[1], numbers[2]);
}

/// A long double holds every power that fits in 64 bits exactly. -2^4 is -16.
long double number_in(std::string_view text) {
  const auto caret = text.find('^');
  const auto base = parse_number(text.substr(0, caret));
  const auto exponent = caret == std::string_view::npos ? 1 : parse_number(text.substr(caret + 1));
  const long double value =
      base && exponent ? std::copysign(1.0L, *base) * std::pow(std::abs(*base) * 1.0L, *exponent)
                       : NAN;
  if (!std::isfinite(static_cast<double>(value))) {
    throw bad_input(formatted("'{}' is not a number", trimmed(text)));
  }
  return value;
}

void keep_types(nvbench::axis& axis, const std::vector<std::string>& wanted) {
  std::vector<std::string> declared;
  for (auto& entry : axis.entries) {
    entry.is_active = std::ranges::find(wanted, entry.input_string) != wanted.end();
    declared.push_back(entry.input_string);
  }
  for (const auto& name : wanted) {
    if (std::ranges::find(declared, name) == declared.end()) {
      throw bad_input(not_among("type", name, declared));
    }
  }
}
}  // namespace

std::vector<std::string> string_values(std::string_view text) {
  const auto inner = without_brackets(text);
  return is_bracketed(text) ? list_items(inner) : std::vector{std::string(inner)};
}

double real_value(std::string_view text) { return static_cast<double>(number_in(text)); }

std::int64_t integer_value(std::string_view text) {
  if (const auto exact = parse_integer(text)) return *exact;
  const long double value = number_in(text);
  if (value != std::floor(value) || std::abs(value) >= 0x1p63) {
    throw bad_input(formatted("'{}' is not a whole number that fits in 64 bits", trimmed(text)));
  }
  return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> integer_values(std::string_view text) {
  return numeric_values(text, integer_value);
}

axis_spec axis_spec::parse(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos || trimmed(text.substr(equals + 1)).empty()) {
    throw bad_input("expected NAME=VALUE, NAME=[A,B] or NAME=[START:STOP:STRIDE]");
  }
  auto name = trimmed(text.substr(0, equals));
  axis_spec spec{.values = std::string(trimmed(text.substr(equals + 1)))};
  if (const auto flags = name.rfind('['); flags != std::string_view::npos && name.ends_with(']')) {
    const auto flag = without_brackets(name.substr(flags));
    spec.power_of_two = flag == "pow2";
    if (!spec.power_of_two && !flag.empty()) throw bad_input(not_among("flag", flag, {"pow2"}));
    name = trimmed(name.substr(0, flags));
  }
  spec.name = name;
  return spec;
}

void axis_spec::apply(nvbench::axis& axis) const {
  using enum nvbench::axis_type;
  if (power_of_two && axis.type != int64) {
    throw bad_input(
        formatted("pow2 needs an int64 axis, and '{}' is a {} axis", name, type_name(axis.type)));
  }
  switch (axis.type) {
    case type:
      keep_types(axis, string_values(values));
      break;
    case int64:
      axis = (power_of_two ? power_of_two_axis : int64_axis)(name, integer_values(values));
      break;
    case float64:
      axis = float64_axis(name, numeric_values(values, real_value));
      break;
    case string:
      axis = string_axis(name, string_values(values));
      break;
  }
}
}  // namespace photofinish::harness
