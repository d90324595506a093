#include "results/run.hpp"

#include "results/result_file.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace photofinish::results {
std::string label(const axis_value& axis) {
  // A range of floats reaches 0.3 as 0.30000000000000004.
  if (axis.value.size() > 16 && axis.value.find('.') != std::string::npos) {
    if (const auto real = parse_number(axis.value)) return formatted("{:.14g}", *real);
  }
  const auto number = parse_integer(axis.value).value_or(0);
  const auto bits = static_cast<std::uint64_t>(number);
  if (number < 4096 || !std::has_single_bit(bits)) return axis.value;
  return "2^" + std::to_string(std::countr_zero(bits));
}

std::string describe_axes(const state_id& id) {
  std::vector<std::string> parts;
  parts.reserve(id.axes.size());
  for (const auto& axis : id.axes) parts.push_back(axis.name + "=" + label(axis));
  return join(parts, " ");
}

std::string describe(const state_id& id) {
  return id.axes.empty() ? id.benchmark : id.benchmark + " " + describe_axes(id);
}

state_id matching_key(state_id id) {
  std::ranges::sort(id.axes);
  return id;
}

std::vector<state_id> with_repeats_numbered(std::vector<state_id> states) {
  std::map<state_id, int> occurrences;
  for (auto& id : states) {
    if (const int nth = ++occurrences[matching_key(id)]; nth > 1) {
      id.benchmark += formatted(" #{}", nth);
    }
  }
  return states;
}

const char* metric_name(timer_kind timer) {
  return std::array{"gpu_time", "cpu_time", "wall_time"}[static_cast<std::size_t>(timer)];
}

const char* name(direction better) {
  return std::array{"lower", "higher", "unknown"}[static_cast<std::size_t>(better)];
}

const char* name(state_status status) {
  return std::array{"measured", "skipped", "failed"}[static_cast<std::size_t>(status)];
}
}  // namespace photofinish::results
