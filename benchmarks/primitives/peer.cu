#include "by_axes.cuh"
#include "methods.hpp"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_memcpy.cuh>
#include <cub/version.cuh>

namespace photofinish::bench {
void cub_difference(nvbench::state& state) {
  difference_by_axes<cub::DeviceAdjacentDifference>(state);
}

void cub_memcpy(nvbench::state& state) { memcpy_by_axes<cub::DeviceMemcpy>(state); }

std::string cub_version() {
  return std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
         std::to_string(CUB_SUBMINOR_VERSION);
}
}  // namespace photofinish::bench
