#include "by_axes.cuh"
#include "methods.hpp"

#include <photofinish/adjacent_difference.cuh>
#include <photofinish/batched_copy.cuh>

namespace photofinish::bench {
void our_difference(nvbench::state& state) { difference_by_axes<DeviceAdjacentDifference>(state); }

void our_memcpy(nvbench::state& state) { memcpy_by_axes<DeviceMemcpy>(state); }
}  // namespace photofinish::bench
