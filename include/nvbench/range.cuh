#pragma once

#include <nvbench/types.cuh>

#include <stdexcept>
#include <type_traits>
#include <vector>

namespace nvbench {
/// From `start` to `end` inclusive. Floating-point ends get half a stride of slack.
/// @throws std::invalid_argument unless `stride` is positive.
template <typename InT,
          typename OutT = std::conditional_t<std::is_floating_point_v<InT>, float64_t, int64_t>>
std::vector<OutT> range(InT start, InT end, InT stride = InT{1}) {
  if (!(stride > InT{0})) throw std::invalid_argument("nvbench::range needs a positive stride");
  std::vector<OutT> values;
  if constexpr (std::is_floating_point_v<InT>) {
    const auto at = [&](std::size_t step) { return start + static_cast<InT>(step) * stride; };
    for (std::size_t step = 0; at(step) <= end + stride / 2; ++step) {
      values.push_back(static_cast<OutT>(at(step)));
    }
  } else {
    for (InT value = start; value <= end; value += stride) {
      values.push_back(static_cast<OutT>(value));
      // Unsigned, so that neither this nor the next step overflows.
      const auto left = static_cast<uint64_t>(end) - static_cast<uint64_t>(value);
      if (left < static_cast<uint64_t>(stride)) break;
    }
  }
  return values;
}
}  // namespace nvbench
