#pragma once
#include "sort_calls.cuh"

#include <photofinish/radix_sort.cuh>
#include <photofinish/segmented_radix_sort.cuh>

namespace photofinish::bench {
template <typename Policies>
struct our_sorts {
  using sort = DeviceRadixSortWith<Policies>;
  using segmented = DeviceSegmentedRadixSortWith<Policies>;
  template <typename T>
  using buffers = DoubleBuffer<T>;
};
}  // namespace photofinish::bench
