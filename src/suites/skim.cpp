#include "suites/skim.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace photofinish::suites {
namespace {
using results::axis_value;
using strings = std::vector<std::string>;

struct point {
  std::size_t state;
  std::vector<axis_value> axes;
};

/// Each axis's distinct values: numbers by size, and anything else as it was declared.
std::map<std::string, strings> values_by_axis(const std::vector<point>& points) {
  std::map<std::string, strings> axes;
  std::set<axis_value> seen;
  for (const auto& each : points) {
    for (const auto& axis : each.axes) {
      if (seen.insert(axis).second) axes[axis.name].push_back(axis.value);
    }
  }
  for (auto& [name, values] : axes) {
    if (std::ranges::all_of(values, [](auto& text) { return parse_number(text).has_value(); })) {
      std::ranges::stable_sort(values, {}, [](auto& text) { return parse_number(text); });
    }
  }
  return axes;
}

/// Marks what to keep of one benchmark, and names the values that it drops.
std::string skim_benchmark(const std::vector<point>& points, std::vector<bool>& kept) {
  const auto axes = values_by_axis(points);
  std::set<axis_value> wanted;
  for (const auto& [name, values] : axes) {
    for (const auto& value : {values.front(), values[values.size() / 2], values.back()}) {
      wanted.insert({.name = name, .value = value});
    }
  }
  std::set<axis_value> covered;
  const auto keep = [&](const point& each) {
    kept[each.state] = true;
    covered.insert(each.axes.begin(), each.axes.end());
  };
  for (const auto& each : points) {
    if (std::ranges::all_of(each.axes, [&](auto& axis) { return wanted.contains(axis); }))
      keep(each);
  }
  // Where the states are no full grid, a wanted value may come only beside unwanted ones.
  const auto is_missing = [&](auto& axis) {
    return wanted.contains(axis) && !covered.contains(axis);
  };
  for (const auto& each : points) {
    if (std::ranges::any_of(each.axes, is_missing)) keep(each);
  }

  strings dropped;
  for (const auto& [name, values] : axes) {
    strings labels;
    for (const auto& value : values) {
      if (const axis_value axis{name, value}; !covered.contains(axis))
        labels.push_back(label(axis));
    }
    if (!labels.empty()) dropped.push_back(formatted("{} = {}", name, join(labels, ", ")));
  }
  return join(dropped, " and ");
}
}  // namespace

std::string skim(std::vector<suite_state>& states,
                 const std::function<results::state_id(const results::state_id&)>& coordinates_of) {
  std::map<std::tuple<std::string, bool, bool>, std::vector<point>> groups;
  for (std::size_t at = 0; at < states.size(); ++at) {
    auto id = coordinates_of(states[at].id);
    const auto& [base, target] = states[at].position;
    groups[{id.benchmark, base.has_value(), target.has_value()}].push_back(
        {at, std::move(id.axes)});
  }
  std::vector<bool> kept(states.size());
  std::map<std::string, strings> benchmarks_without;
  for (const auto& [key, points] : groups) {
    const auto dropped = skim_benchmark(points, kept);
    if (!dropped.empty()) benchmarks_without[dropped].push_back(std::get<0>(key));
  }

  std::vector<suite_state> remaining;
  for (std::size_t at = 0; at < states.size(); ++at) {
    if (kept[at]) remaining.push_back(std::move(states[at]));
  }
  const auto all = std::exchange(states, std::move(remaining)).size();
  if (states.size() == all) return "";
  strings parts;
  for (const auto& [dropped, benchmarks] : benchmarks_without) {
    parts.push_back(formatted("{} of {}", dropped, join(benchmarks, ", ")));
  }
  return formatted("{} of its {} states{}{}", all - states.size(), all, parts.empty() ? "" : ": ",
                   shortened(join(parts, "; "), 4000));
}
}  // namespace photofinish::suites
