#pragma once
#include "calls.cuh"

#include <stdexcept>

namespace photofinish::bench {
template <typename Device, typename Offset>
void difference_by_item_bytes(nvbench::state& state) {
  switch (state.get_int64("item_bytes")) {
    case 1:
      return measure_difference<Device, std::int8_t, Offset>(state);
    case 2:
      return measure_difference<Device, std::int16_t, Offset>(state);
    case 4:
      return measure_difference<Device, std::int32_t, Offset>(state);
    case 8:
      return measure_difference<Device, std::int64_t, Offset>(state);
    default:
      throw std::invalid_argument("item_bytes is 1, 2, 4 or 8");
  }
}

template <typename Device>
void difference_by_axes(nvbench::state& state) {
  if (state.get_int64("offset_bits") == 32) {
    return difference_by_item_bytes<Device, std::int32_t>(state);
  }
  difference_by_item_bytes<Device, std::int64_t>(state);
}

template <typename Device>
void memcpy_by_axes(nvbench::state& state) {
  if (state.get_int64("offset_bits") == 32) return measure_memcpy<Device, std::uint32_t>(state);
  measure_memcpy<Device, std::uint64_t>(state);
}
}  // namespace photofinish::bench
