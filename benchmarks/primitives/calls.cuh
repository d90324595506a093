// The calls that are timed. `Device` is one of our classes or its namesake in CUB.
#pragma once
#include "cases.hpp"

#include <thrust/iterator/transform_iterator.h>

#include <cuda/std/functional>

namespace photofinish::bench {
/// In place if the state's axis `form` says so.
template <typename Device, typename T, typename Offset>
void measure_difference(nvbench::state& state) {
  const bool is_in_place = state.get_string("form") == "in_place";
  const difference_case items(state, sizeof(T), is_in_place);
  const auto count = static_cast<Offset>(items.count);
  items.measure(state, [&](void* temp, std::size_t& temp_bytes, cudaStream_t stream) {
    const cuda::std::minus<> minus;
    return is_in_place
               ? Device::SubtractLeft(temp, temp_bytes, items.input<T>(), count, minus, stream)
               : Device::SubtractLeftCopy(temp, temp_bytes, items.input<T>(), items.output<T>(),
                                          count, minus, stream);
  });
}

struct address_of_place {
  char* array;
  int item_bytes;

  __host__ __device__ char* operator()(std::uint64_t place) const {
    return array + place * item_bytes;
  }
};

template <typename Device, typename Offset>
void measure_memcpy(nvbench::state& state) {
  const auto batch = kept_batch<Offset>(batch_shape_of(state));
  const auto addresses = [&](char* array, const Offset* places) {
    return thrust::make_transform_iterator(places, address_of_place{array, batch.item_bytes});
  };
  measure_batch(state, [&](void* temp, std::size_t& temp_bytes, cudaStream_t stream) {
    return Device::Batched(temp, temp_bytes, addresses(batch.from, batch.source_places),
                           addresses(batch.to, batch.destination_places), batch.sizes, batch.count,
                           stream);
  });
}
}  // namespace photofinish::bench
