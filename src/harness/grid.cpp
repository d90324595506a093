#include "harness/grid.hpp"

#include <algorithm>
#include <limits>
#include <vector>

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
}  // namespace

std::size_t grid_size(const nvbench::benchmark_base& benchmark) {
  std::size_t size = 1;
  for (const auto& axis : benchmark.get_axes()) {
    if (__builtin_mul_overflow(size, active_count(axis), &size)) {
      size = std::numeric_limits<std::size_t>::max();
    }
  }
  return size;
}

nvbench::state state_at(const nvbench::benchmark_base& benchmark, std::size_t position,
                        std::optional<nvbench::device_info> device) {
  const auto& axes = benchmark.get_axes();
  const auto type_axes = static_cast<std::size_t>(std::ranges::count_if(axes, is_type_axis));
  std::vector<std::size_t> chosen(axes.size());
  const auto choose = [&](std::size_t axis) {
    const auto count = active_count(axes[axis]);
    chosen[axis] = nth_active(axes[axis], position % count);
    position /= count;
  };
  for (auto axis = type_axes; axis < axes.size(); ++axis) choose(axis);
  for (auto axis = type_axes; axis > 0; --axis) choose(axis - 1);

  nvbench::named_values values;
  std::size_t type_config = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    values.set_value(axes[axis].name, axes[axis].entries[chosen[axis]].value);
    if (axis < type_axes) type_config = type_config * axes[axis].entries.size() + chosen[axis];
  }
  return {benchmark, std::move(values), device, type_config};
}
}  // namespace photofinish::harness
