#include "support/axis_spec.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish {
namespace {
constexpr std::size_t longest_range = 1'000'000;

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

/// The stop is included; for floats, with half a stride of slack.
template <typename Number>
std::vector<Number> steps(Number start, Number stop, Number stride) {
  using exact = long double;  // for 64-bit integers too
  const exact count =
      (exact(stop) - exact(start)) / exact(stride) + (std::is_integral_v<Number> ? 0 : 0.5);
  std::vector<Number> values{start};
  for (std::size_t step = 1; static_cast<exact>(step) <= count; ++step) {
    values.push_back(std::is_integral_v<Number> ? values.back() + stride
                                                : start + static_cast<Number>(step) * stride);
  }
  return values;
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
  if (span / static_cast<double>(numbers[2]) >= longest_range) {
    throw bad_input(formatted("'{}' has over {} values", text, longest_range));
  }
  return steps(numbers[0], numbers[1], numbers[2]);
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

std::vector<double> real_values(std::string_view text) { return numeric_values(text, real_value); }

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

}  // namespace photofinish
