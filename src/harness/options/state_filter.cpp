#include "harness/options/state_filter.hpp"

#include "harness/axes.hpp"
#include "support/axis_spec.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <compare>

namespace photofinish::harness {
namespace {
using filter = nvbench::benchmark_base::state_filter;
using value_type = nvbench::named_values::value_type;

std::vector<std::string_view> parts_between(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

bool is_numeric(const nvbench::axis& axis) {
  return axis.type == nvbench::axis_type::int64 || axis.type == nvbench::axis_type::float64;
}

/// Both are numbers or both are text.
std::partial_ordering order_of(const value_type& left, const value_type& right) {
  if (!std::holds_alternative<double>(left) && !std::holds_alternative<double>(right)) {
    return left <=> right;
  }
  const auto real = [](const value_type& value) {
    const auto* whole = std::get_if<std::int64_t>(&value);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
  };
  // A range reaches 0.3 as 0.30000000000000004.
  const bool equal = std::abs(real(left) - real(right)) <= 1e-14 * std::abs(real(right));
  return equal ? std::partial_ordering::equivalent : real(left) <=> real(right);
}

value_type literal_for(const nvbench::axis& axis, const std::string& text) {
  if (is_numeric(axis)) {
    const auto exact = parse_integer(text);
    return exact ? value_type(*exact) : value_type(real_value(text));
  }
  std::vector<std::string> known;
  known.reserve(axis.entries.size());
  for (const auto& entry : axis.entries) known.push_back(entry.input_string);
  if (std::ranges::count(known, text) == 0) throw bad_input(not_among("value", text, known));
  return text;
}

filter comparison(std::string_view text, const std::vector<nvbench::axis>& axes) {
  const auto start = text.find_first_of("<>=!~");
  const auto sign =
      start == std::string_view::npos
          ? std::string()
          : std::string(text.substr(start, text.substr(start + 1).starts_with('=') ? 2 : 1));
  if (sign.empty() || sign == "!" || sign == "~=") {
    throw bad_input(formatted("'{}' needs one of = != < <= > >= ~", trimmed(text)));
  }
  const auto& axis = axes[position_of_axis(axes, std::string(trimmed(text.substr(0, start))))];
  const std::string right(trimmed(text.substr(start + sign.size())));
  if (sign == "~") {
    return [name = axis.name, matches = whole_name_matcher(right)](const nvbench::state& state) {
      return matches(exact_text(state.get_axis_values().get_value(name)));
    };
  }
  const bool if_less = sign[0] == '<' || sign == "!=";
  const bool if_greater = sign[0] == '>' || sign == "!=";
  const bool if_equal = sign.ends_with('=') && sign != "!=";
  if (if_less != if_greater && !is_numeric(axis)) {
    throw bad_input(formatted("{} needs numbers, and '{}' is a {} axis", sign, axis.name,
                              type_name(axis.type)));
  }
  const bool names_an_axis = std::ranges::any_of(axes, [&](const nvbench::axis& other) {
    return other.name == right && is_numeric(other) == is_numeric(axis);
  });
  const auto literal = names_an_axis ? value_type() : literal_for(axis, right);
  return [=, name = axis.name](const nvbench::state& state) {
    const auto& values = state.get_axis_values();
    const auto order =
        order_of(values.get_value(name), names_an_axis ? values.get_value(right) : literal);
    return (if_less && order < 0) || (if_greater && order > 0) || (if_equal && order == 0);
  };
}
}  // namespace

filter parse_state_filter(std::string_view text, const std::vector<nvbench::axis>& axes) {
  std::vector<std::vector<filter>> alternatives;
  for (const auto alternative : parts_between(text, "||")) {
    auto& conditions = alternatives.emplace_back();
    for (const auto part : parts_between(alternative, "&&")) {
      conditions.push_back(comparison(part, axes));
    }
  }
  return [alternatives](const nvbench::state& state) {
    return std::ranges::any_of(alternatives, [&](const auto& conditions) {
      return std::ranges::all_of(conditions, [&](const filter& holds) { return holds(state); });
    });
  };
}
}  // namespace photofinish::harness
