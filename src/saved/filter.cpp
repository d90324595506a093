#include "saved/filter.hpp"

#include "support/axis_spec.hpp"
#include "support/error.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::saved {
namespace {
// Reports show the device as if it were one.
constexpr const char* device_axis = "Device";

/// Files do not say an axis's type, so what reads as numbers also matches as numbers.
std::vector<double> numbers_in(const axis_spec& spec) {
  std::vector<double> numbers;
  try {
    numbers = real_values(spec.values);
  } catch (const bad_input&) {
    if (spec.power_of_two) throw;
  }
  if (spec.power_of_two)
    std::ranges::transform(numbers, numbers.begin(), [](double n) { return std::exp2(n); });
  std::ranges::sort(numbers);
  return numbers;
}

bool is_among(const std::vector<double>& ascending, double value) {
  const double slack = 1e-14 * std::abs(value);
  const auto found = std::ranges::lower_bound(ascending, value - slack);
  return found != ascending.end() && *found <= value + slack;
}
}  // namespace

void state_filter::add_benchmark(const std::string& name_or_pattern) {
  text_test matches = [](const std::string&) { return false; };
  try {
    matches = whole_name_matcher(name_or_pattern);
  } catch (const bad_input&) {  // NOLINT(bugprone-empty-catch): a name need not be a sound pattern
  }
  m_benchmarks.push_back({.typed = name_or_pattern, .accepts = [=](const std::string& name) {
                            return name == name_or_pattern || matches(name);
                          }});
}

void state_filter::add_axis(const std::string& spec) {
  const auto parsed = axis_spec::parse(spec);
  const auto texts =
      parsed.power_of_two ? std::vector<std::string>{} : string_values(parsed.values);
  (m_benchmarks.empty() ? m_everywhere : m_benchmarks.back().axes)
      .push_back({.name = parsed.name,
                  .accepts = [texts, numbers = numbers_in(parsed)](const std::string& value) {
                    const auto number = parse_number(value);
                    return std::ranges::count(texts, value) > 0 ||
                           (number && is_among(numbers, *number));
                  }});
}

bool state_filter::keeps(const results::state_id& id) const {
  const auto holds = [&](const axis_condition& condition) {
    const auto axis = std::ranges::find(id.axes, condition.name, &results::axis_value::name);
    if (axis != id.axes.end()) return condition.accepts(axis->value);
    return condition.name == device_axis && id.device &&
           condition.accepts(std::to_string(*id.device));
  };
  return std::ranges::all_of(m_everywhere, holds) &&
         (m_benchmarks.empty() || std::ranges::any_of(m_benchmarks, [&](const auto& benchmark) {
            return benchmark.accepts(id.benchmark) && std::ranges::all_of(benchmark.axes, holds);
          }));
}

void state_filter::check_names(const std::set<std::string>& benchmarks,
                               const std::set<std::string>& axes) const {
  auto conditions = m_everywhere;
  for (const auto& benchmark : m_benchmarks) {
    if (std::ranges::none_of(benchmarks, benchmark.accepts)) {
      throw bad_input(
          not_among("benchmark", benchmark.typed, {benchmarks.begin(), benchmarks.end()}));
    }
    conditions.insert(conditions.end(), benchmark.axes.begin(), benchmark.axes.end());
  }
  for (const auto& axis : conditions) {
    if (!axes.contains(axis.name))
      throw bad_input(not_among("axis", axis.name, {axes.begin(), axes.end()}));
  }
}

void state_filter::apply(const std::vector<results::result_file*>& files) const {
  if (is_empty()) return;
  std::set<std::string> benchmarks;
  std::set<std::string> axes{device_axis};
  bool any_left = false;
  for (auto* file : files) {
    for (const auto& state : file->states) {
      benchmarks.insert(state.id.benchmark);
      for (const auto& axis : state.id.axes) axes.insert(axis.name);
    }
    std::erase_if(file->states, [&](const auto& state) { return !keeps(state.id); });
    any_left = any_left || !file->states.empty();
  }
  check_names(benchmarks, axes);
  if (!any_left) throw bad_input("no state has the axis values that -a asks for");
}
}  // namespace photofinish::saved
