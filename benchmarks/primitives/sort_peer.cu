// Compiled once for each type of key, so that several cores can share the minutes it takes.
#include "methods.hpp"
#include "sort_calls.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#ifndef SORT_KEY
#define SORT_KEY float
#endif

namespace photofinish::bench {
struct cub_sorts {
  using sort = cub::DeviceRadixSort;
  using segmented = cub::DeviceSegmentedRadixSort;
  template <typename T>
  using buffers = cub::DoubleBuffer<T>;
};

template <typename Key>
void cub_sort(nvbench::state& state) {
  sort_by_axes<cub_sorts, Key>(state);
}

template void cub_sort<SORT_KEY>(nvbench::state& state);
}  // namespace photofinish::bench
