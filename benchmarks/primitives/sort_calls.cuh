// The sorts that are timed. `Library` names `sort`, `segmented` and `buffers<T>`: ours, or CUB's.
#pragma once
#include "sort_case.hpp"

#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace photofinish::bench {
template <typename Library, typename Key, typename Offset>
void measure_keys(nvbench::state& state, const sort_shape& shape) {
  const auto all = kept_sort(shape);
  const auto count = static_cast<Offset>(all.items);
  measure_sort(
      state,
      [&](void* temp, std::size_t& bytes, cudaStream_t stream) {
        return Library::sort::SortKeys(temp, bytes, static_cast<const Key*>(all.keys_in),
                                       static_cast<Key*>(all.keys_out), count, 0,
                                       int{8 * sizeof(Key)}, stream);
      },
      [&](void* temp, std::size_t& bytes, cudaStream_t /*stream*/) {
        typename Library::template buffers<Key> keys;
        return Library::sort::SortKeys(temp, bytes, keys, count);
      });
}

template <typename Library, typename Key, typename Value, typename Offset>
void measure_pairs(nvbench::state& state, const sort_shape& shape) {
  const auto all = kept_sort(shape);
  const auto count = static_cast<Offset>(all.items);
  measure_sort(
      state,
      [&](void* temp, std::size_t& bytes, cudaStream_t stream) {
        return Library::sort::SortPairs(
            temp, bytes, static_cast<const Key*>(all.keys_in), static_cast<Key*>(all.keys_out),
            static_cast<const Value*>(all.values_in), static_cast<Value*>(all.values_out), count, 0,
            int{8 * sizeof(Key)}, stream);
      },
      [&](void* temp, std::size_t& bytes, cudaStream_t /*stream*/) {
        typename Library::template buffers<Key> keys;
        typename Library::template buffers<Value> values;
        return Library::sort::SortPairs(temp, bytes, keys, values, count);
      });
}

template <typename Library, typename Key, typename Offset>
void measure_segments(nvbench::state& state, const sort_shape& shape) {
  const auto all = kept_sort(shape);
  const auto count = static_cast<int>(all.items);
  const auto segments = static_cast<int>(all.segments);
  const auto* offsets = std::get<const Offset*>(std::tuple(all.narrow_offsets, all.wide_offsets));
  measure_sort(
      state,
      [&](void* temp, std::size_t& bytes, cudaStream_t stream) {
        return Library::segmented::SortKeys(temp, bytes, static_cast<const Key*>(all.keys_in),
                                            static_cast<Key*>(all.keys_out), count, segments,
                                            offsets, offsets + 1, 0, int{8 * sizeof(Key)}, stream);
      },
      [&](void* temp, std::size_t& bytes, cudaStream_t /*stream*/) {
        typename Library::template buffers<Key> keys;
        return Library::segmented::SortKeys(temp, bytes, keys, count, segments, offsets,
                                            offsets + 1);
      });
}

template <typename Library, typename Key, typename Offset>
void sort_by_shape(nvbench::state& state) {
  const auto shape = sort_shape_of(state);
  if (shape.power_law_segments + shape.largest_uniform_segment > 0) {
    return measure_segments<Library, Key, Offset>(state, shape);
  }
  if (shape.value_bytes == 0) return measure_keys<Library, Key, Offset>(state, shape);
  if constexpr (std::is_integral_v<Key> && sizeof(Key) <= 8) {
    if (shape.value_bytes == 1)
      return measure_pairs<Library, Key, std::int8_t, Offset>(state, shape);
    if (shape.value_bytes == 2)
      return measure_pairs<Library, Key, std::int16_t, Offset>(state, shape);
    if (shape.value_bytes == 4)
      return measure_pairs<Library, Key, std::int32_t, Offset>(state, shape);
    if (shape.value_bytes == 8)
      return measure_pairs<Library, Key, std::int64_t, Offset>(state, shape);
    if (shape.value_bytes == 16) return measure_pairs<Library, Key, __int128, Offset>(state, shape);
  }
  throw std::invalid_argument("pairs have keys of int8 to int64, and 1, 2, 4, 8 or 16 value_bytes");
}

template <typename Library, typename Key>
void sort_by_axes(nvbench::state& state) {
  if (state.get_int64("offset_bits") == 32) return sort_by_shape<Library, Key, std::int32_t>(state);
  sort_by_shape<Library, Key, std::int64_t>(state);
}
}  // namespace photofinish::bench
