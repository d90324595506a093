#include "suites/stock/selection.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::suites {
namespace {
enum class role { benchmark, axis, other };

role role_at(const std::vector<std::string>& arguments, std::size_t at) {
  const auto& word = arguments[at];
  if (at + 1 == arguments.size()) return role::other;
  if (word == "-b" || word == "--benchmark") return role::benchmark;
  return word == "-a" || word == "--axis" ? role::axis : role::other;
}

axis_spec axis_in(const std::string& text) {
  try {
    return axis_spec::parse(text);
  } catch (const bad_input& error) {
    throw bad_input(formatted("-a {}: {}", shell_word(text), error.what()));
  }
}
}  // namespace

selection selection::parse(const std::vector<std::string>& arguments) {
  selection parsed;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    auto& current = parsed.chosen.empty() ? parsed.global : parsed.chosen.back();
    switch (role_at(arguments, at)) {
      case role::benchmark:
        parsed.chosen.push_back({.benchmark = arguments[++at]});
        break;
      case role::axis:
        current.axes.push_back(axis_in(arguments[++at]));
        break;
      case role::other:
        current.others.push_back(arguments[at]);
    }
  }
  return parsed;
}

bool asks_for_integer(const axis_spec& spec, const std::string& value) {
  return std::ranges::any_of(integer_values(spec.values), [&](std::int64_t wanted) {
    const auto exact = static_cast<double>(wanted);
    return parse_number(value) == (spec.power_of_two ? std::exp2(exact) : exact);
  });
}

std::vector<std::string> without_selection(const std::vector<std::string>& arguments) {
  std::vector<std::string> rest;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (role_at(arguments, at) == role::other) {
      rest.push_back(arguments[at]);
    } else {
      ++at;
    }
  }
  return rest;
}
}  // namespace photofinish::suites
