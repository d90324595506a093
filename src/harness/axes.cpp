#include "harness/axes.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace photofinish::harness {
namespace {
using nvbench::axis_type;
using value_type = nvbench::named_values::value_type;

template <typename Value>
nvbench::axis plain_axis(std::string name, axis_type type, const std::vector<Value>& values) {
  nvbench::axis made{.name = std::move(name), .type = type, .is_power_of_two = false};
  for (const auto& value : values) {
    made.entries.push_back({.value = value, .input_string = short_text(made, value)});
  }
  return made;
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

nvbench::axis int64_axis(std::string name, const std::vector<std::int64_t>& values) {
  return plain_axis(std::move(name), axis_type::int64, values);
}

nvbench::axis float64_axis(std::string name, const std::vector<double>& values) {
  return plain_axis(std::move(name), axis_type::float64, values);
}

nvbench::axis string_axis(std::string name, const std::vector<std::string>& values) {
  return plain_axis(std::move(name), axis_type::string, values);
}

nvbench::axis power_of_two_axis(std::string name, const std::vector<std::int64_t>& exponents) {
  nvbench::axis made{.name = std::move(name), .type = axis_type::int64, .is_power_of_two = true};
  for (const auto exponent : exponents) {
    if (exponent < 0 || exponent > 63) {
      throw bad_input(
          formatted("axis '{}': the exponent {} is not from 0 to 63", made.name, exponent));
    }
    const auto power = std::uint64_t{1} << static_cast<unsigned>(exponent);
    made.entries.push_back({.value = static_cast<std::int64_t>(power),
                            .input_string = std::to_string(exponent),
                            .description = formatted("2^{} = {}", exponent, power)});
  }
  return made;
}

void replace_values(nvbench::axis& axis, const axis_spec& spec) {
  const auto& [name, power_of_two, values] = spec;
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
      axis = float64_axis(name, real_values(values));
      break;
    case string:
      axis = string_axis(name, string_values(values));
      break;
  }
}

std::size_t position_of_axis(const std::vector<nvbench::axis>& axes, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& axis : axes) {
    if (axis.name == name) return names.size();
    names.push_back(axis.name);
  }
  throw bad_input(not_among("axis", name, names));
}

const char* type_name(axis_type type) {
  return std::array{"type", "int64", "float64", "string"}[static_cast<std::size_t>(type)];
}

const char* type_name(const value_type& value) {
  return std::array{"int64", "float64", "string"}[value.index()];
}

std::string exact_text(const value_type& value) {
  return std::visit([](const auto& held) { return formatted("{}", held); }, value);
}

std::string short_text(const nvbench::axis& axis, const value_type& value) {
  if (axis.is_power_of_two) {
    const auto power = static_cast<std::uint64_t>(std::get<std::int64_t>(value));
    return formatted("2^{}", std::countr_zero(power));
  }
  if (const auto* real = std::get_if<double>(&value)) return formatted("{:.5g}", *real);
  return exact_text(value);
}
}  // namespace photofinish::harness
