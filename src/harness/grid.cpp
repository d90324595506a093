#include "harness/grid.hpp"

#include "harness/axes.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace photofinish::harness {
namespace {
bool is_type_axis(const nvbench::axis& axis) { return axis.type == nvbench::axis_type::type; }

// Only types can be turned off, and only value axes are long.
std::size_t active_count(const nvbench::axis& axis) {
  if (!is_type_axis(axis)) return axis.entries.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(axis.entries, &nvbench::axis::entry::is_active));
}

std::size_t nth_active(const nvbench::axis& axis, std::size_t nth) {
  if (!is_type_axis(axis)) return nth;
  std::size_t entry = 0;
  while (!axis.entries[entry].is_active || nth-- > 0) ++entry;
  return entry;
}

/// For each axis, a number that it shares with those zipped to it.
std::vector<std::size_t> zip_groups(const nvbench::benchmark_base& benchmark) {
  const auto& axes = benchmark.get_axes();
  std::vector<std::size_t> groups(axes.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (const auto& names : benchmark.get_zipped_axes()) {
    for (const auto& name : names) {
      const auto first = position_of_axis(axes, names.front());
      const auto other = position_of_axis(axes, name);
      if (active_count(axes[first]) != active_count(axes[other])) {
        throw bad_input(formatted("the zipped axes '{}' and '{}' have {} and {} values",
                                  names.front(), name, active_count(axes[first]),
                                  active_count(axes[other])));
      }
      std::ranges::replace(groups, std::size_t{groups[other]}, std::size_t{groups[first]});
    }
  }
  return groups;
}

std::vector<std::vector<std::size_t>> dimensions_of(const nvbench::benchmark_base& benchmark) {
  const auto& axes = benchmark.get_axes();
  const auto type_axes = std::ranges::count_if(axes, is_type_axis);
  std::vector<std::size_t> fastest_first(axes.size());
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::reverse(fastest_first.begin(), fastest_first.begin() + type_axes);
  std::ranges::rotate(fastest_first, fastest_first.begin() + type_axes);

  const auto groups = zip_groups(benchmark);
  std::vector<std::vector<std::size_t>> dimensions;
  for (const auto axis : fastest_first) {
    if (position_of_axis(axes, axes[axis].name) != axis) {
      throw bad_input(formatted("two axes are named '{}'", axes[axis].name));
    }
    const auto shared = std::ranges::find_if(
        dimensions, [&](const auto& members) { return groups[members.front()] == groups[axis]; });
    (shared == dimensions.end() ? dimensions.emplace_back() : *shared).push_back(axis);
  }
  return dimensions;
}
}  // namespace

grid::grid(const nvbench::benchmark_base& benchmark) try
    : m_benchmark(&benchmark), m_dimensions(dimensions_of(benchmark)) {
  for (const auto& members : m_dimensions) {
    const auto count = active_count(benchmark.get_axes()[members.front()]);
    if (__builtin_mul_overflow(m_unfiltered_size, count, &m_unfiltered_size)) {
      m_unfiltered_size = std::numeric_limits<std::size_t>::max();
    }
  }
  const auto& filters = benchmark.get_state_filters();
  if (filters.empty() || m_unfiltered_size > most_states) return;
  auto& accepted = m_accepted.emplace();
  for (std::size_t position = 0; position < m_unfiltered_size; ++position) {
    const auto state = unfiltered_at(position, std::nullopt);
    if (std::ranges::all_of(filters, [&](const auto& accepts) { return accepts(state); })) {
      accepted.push_back(position);
    }
  }
} catch (const std::runtime_error& error) {
  throw bad_input(formatted("in '{}', {}", benchmark.get_name(), error.what()));
}

void grid::require_room(std::size_t room) const {
  if (size() <= room) return;
  throw bad_input(formatted("'{}' takes the run over the limit of {} states; narrow it with -a",
                            m_benchmark->get_name(), most_states));
}

nvbench::state grid::state_at(std::size_t position,
                              std::optional<nvbench::device_info> device) const {
  return unfiltered_at(m_accepted ? m_accepted->at(position) : position, device);
}

nvbench::state grid::unfiltered_at(std::size_t position,
                                   std::optional<nvbench::device_info> device) const {
  const auto& axes = m_benchmark->get_axes();
  std::vector<std::size_t> chosen(axes.size());
  for (const auto& members : m_dimensions) {
    const auto count = active_count(axes[members.front()]);
    for (const auto axis : members) chosen[axis] = nth_active(axes[axis], position % count);
    position /= count;
  }

  nvbench::named_values values;
  std::size_t type_config = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    values.set_value(axes[axis].name, axes[axis].entries[chosen[axis]].value);
    if (is_type_axis(axes[axis])) {
      type_config = type_config * axes[axis].entries.size() + chosen[axis];
    }
  }
  return {*m_benchmark, std::move(values), device, type_config};
}
}  // namespace photofinish::harness
