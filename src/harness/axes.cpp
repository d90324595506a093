#include "harness/axes.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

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
