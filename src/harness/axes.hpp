#pragma once

#include "support/axis_spec.hpp"

#include <nvbench/axis.cuh>

#include <string>
#include <vector>

namespace photofinish::harness {
nvbench::axis int64_axis(std::string name, const std::vector<std::int64_t>& values);
nvbench::axis power_of_two_axis(std::string name, const std::vector<std::int64_t>& exponents);
nvbench::axis float64_axis(std::string name, const std::vector<double>& values);
nvbench::axis string_axis(std::string name, const std::vector<std::string>& values);

/// @throws bad_input if they do not suit the axis.
void replace_values(nvbench::axis& axis, const axis_spec& spec);

/// @throws bad_input, with a suggestion, if there is none of that name.
std::size_t position_of_axis(const std::vector<nvbench::axis>& axes, const std::string& name);

/// "type", "int64", "float64" or "string".
const char* type_name(nvbench::axis_type type);
const char* type_name(const nvbench::named_values::value_type& value);

/// Text that reads back as the same value.
std::string exact_text(const nvbench::named_values::value_type& value);

/// "2^20" on a power-of-two axis, and floats to five digits.
std::string short_text(const nvbench::axis& axis, const nvbench::named_values::value_type& value);
}  // namespace photofinish::harness
