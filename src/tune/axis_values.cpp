#include "tune/axis_values.hpp"

#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::tune {
namespace {
/// "T" for "sizeof(T)".
std::optional<std::string_view> sized_axis(std::string_view placeholder) {
  constexpr std::string_view opening = "sizeof(";
  if (!placeholder.starts_with(opening) || !placeholder.ends_with(')')) return std::nullopt;
  return placeholder.substr(opening.size(), placeholder.size() - opening.size() - 1);
}

std::string with_underscores(std::string name) {
  std::ranges::replace(name, ' ', '_');
  return name;
}

/// NVBench's names of types, and those that CCCL adds. A complex type is named for one part.
std::string bytes_of(const std::string& type) {
  static const std::map<std::string, int> bytes{
      {"I8", 1},  {"I16", 2},  {"I32", 4},   {"I64", 8},  {"I128", 16}, {"U8", 1},  {"U16", 2},
      {"U32", 4}, {"U64", 8},  {"U128", 16}, {"F16", 2},  {"BF16", 2},  {"F32", 4}, {"F64", 8},
      {"C16", 4}, {"CB16", 4}, {"C32", 8},   {"C64", 16}, {"bool", 1}};
  const auto known = bytes.find(type);
  if (known == bytes.end()) {
    throw bad_input("the size of the type " + formats::in_quotes(type) +
                    " is not known; only those named like I32 or F64 have one");
  }
  return std::to_string(known->second);
}
}  // namespace

std::string_view axis_part(std::string_view placeholder) {
  return sized_axis(placeholder).value_or(placeholder);
}

std::optional<std::string> axis_of(std::string_view placeholder,
                                   const std::vector<std::string>& axis_names) {
  const auto wanted = axis_part(placeholder);
  auto found = std::ranges::find(axis_names, wanted, with_underscores);
  if (found == axis_names.end()) {
    found = std::ranges::find(axis_names, wanted, [](const std::string& name) {
      return with_underscores(name.substr(0, name.find('{')));
    });
  }
  return found == axis_names.end() ? std::nullopt : std::optional(*found);
}

std::string axis_text(std::string_view placeholder, const axis_values& axes) {
  std::vector<std::string> names;
  for (const auto& axis : axes) names.push_back(axis.first);
  const auto name = axis_of(placeholder, names);
  if (!name) throw bad_input(not_among("axis", placeholder, names));
  return sized_axis(placeholder) ? bytes_of(axes.at(*name)) : axes.at(*name);
}
}  // namespace photofinish::tune
