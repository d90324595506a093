#include "suites/stock/nvbench_listing.hpp"

#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <sstream>

namespace photofinish::suites {
namespace {
listed_axis axis_from(const json& listed) {
  listed_axis axis{.name = listed.at("name"),
                   .type = listed.at("type"),
                   .power_of_two = listed.value("flags", "") == "pow2"};
  for (const auto& entry : listed.at("values")) {
    if (axis.type == "int64") {
      axis.values.push_back(std::to_string(entry.at("value").get<std::int64_t>()));
    } else if (axis.type == "float64" && entry.at("value").is_number()) {
      axis.values.push_back(formatted("{}", entry.at("value").get<double>()));
    } else {
      axis.values.push_back(entry.at("input_string"));
    }
  }
  return axis;
}

std::vector<std::string> integers_in(const axis_spec& spec) {
  std::vector<std::string> values;
  for (const auto number : integer_values(spec.values)) {
    if (spec.power_of_two && (number < 0 || number > 62)) {
      throw bad_input(formatted("the exponent {} is not from 0 to 62", number));
    }
    values.push_back(std::to_string(spec.power_of_two ? std::int64_t{1} << number : number));
  }
  return values;
}

std::vector<std::string> values_for(const listed_axis& axis, const axis_spec& spec) {
  if (axis.type == "int64") return integers_in(spec);
  if (spec.power_of_two) throw bad_input("[pow2] is for axes of whole numbers");
  std::vector<std::string> values;
  if (axis.type == "float64") {
    for (const double number : real_values(spec.values)) values.push_back(formatted("{}", number));
    return values;
  }
  auto wanted = string_values(spec.values);
  if (axis.type != "type") return wanted;
  for (const auto& type : wanted) {
    if (std::ranges::count(axis.values, type) == 0) {
      throw bad_input(not_among("type", type, axis.values));
    }
  }
  std::ranges::copy_if(axis.values, std::back_inserter(values),
                       [&](const auto& type) { return std::ranges::count(wanted, type) > 0; });
  return values;
}
}  // namespace

void listed_benchmark::replace_values(const axis_spec& spec) {
  try {
    const auto axis = std::ranges::find(axes, spec.name, &listed_axis::name);
    if (axis == axes.end()) {
      std::vector<std::string> names(axes.size());
      std::ranges::transform(axes, names.begin(), &listed_axis::name);
      throw bad_input(not_among("axis", spec.name, names));
    }
    axis->values = values_for(*axis, spec);
    axis->power_of_two = spec.power_of_two;
  } catch (const bad_input& error) {
    throw bad_input(formatted("-a {} of benchmark {}: {}", spec.name, name, error.what()));
  }
}

std::vector<listed_benchmark> read_nvbench_listing(const answer& listing) {
  const auto& output = listing.output;
  std::istringstream text(output.substr(std::min(("\n" + output).find("\n{"), output.size())));
  try {
    json root;
    text >> root;
    std::vector<listed_benchmark> benchmarks;
    for (const auto& listed : root.value("benchmarks", json::array())) {
      auto& benchmark = benchmarks.emplace_back(listed.at("name"), benchmarks.size());
      for (const auto& axis : listed.at("axes")) benchmark.axes.push_back(axis_from(axis));
    }
    return benchmarks;
  } catch (const json::exception& error) {
    throw listing.bad_end.value_or(
        side_failure(formatted("gave no list for --jsonlist-benches ({})", error.what())));
  }
}
}  // namespace photofinish::suites
