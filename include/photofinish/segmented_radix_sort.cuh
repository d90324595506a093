#pragma once
#include <photofinish/radix_sort/call.cuh>
#include <photofinish/radix_sort/segments_dispatch.cuh>

namespace photofinish {
/// Sorts each segment `[begins[i], ends[i])` of `count` items, called as
/// `cub::DeviceSegmentedRadixSort` is. Keys, `options`, buffers, errors and `Policies` are as in
/// <photofinish/radix_sort.cuh>.
///
/// Segments are disjoint, in any order, and hold at most `INT_MAX` items each. One that does not
/// end after its beginning is empty. Items between segments are neither read nor written. `begins`
/// and `ends` are random-access iterators to integers, which the device reads several times.
template <typename Policies>
struct DeviceSegmentedRadixSortWith {
  template <typename Key, typename Begins, typename Ends, typename... Options>
  static cudaError_t SortKeys(void* temp, std::size_t& temp_bytes, const Key* in, Key* out,
                              std::int64_t count, std::int64_t segments, Begins begins, Ends ends,
                              const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending, segments, begins, ends)
        .copying_keys(in, out, options...);
  }

  template <typename Key, typename Begins, typename Ends, typename... Options>
  static cudaError_t SortKeysDescending(void* temp, std::size_t& temp_bytes, const Key* in,
                                        Key* out, std::int64_t count, std::int64_t segments,
                                        Begins begins, Ends ends, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending, segments, begins, ends)
        .copying_keys(in, out, options...);
  }

  template <typename Key, typename Value, typename Begins, typename Ends, typename... Options>
  static cudaError_t SortPairs(void* temp, std::size_t& temp_bytes, const Key* keys_in,
                               Key* keys_out, const Value* values_in, Value* values_out,
                               std::int64_t count, std::int64_t segments, Begins begins, Ends ends,
                               const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending, segments, begins, ends)
        .copying(keys_in, keys_out, values_in, values_out, options...);
  }

  template <typename Key, typename Value, typename Begins, typename Ends, typename... Options>
  static cudaError_t SortPairsDescending(void* temp, std::size_t& temp_bytes, const Key* keys_in,
                                         Key* keys_out, const Value* values_in, Value* values_out,
                                         std::int64_t count, std::int64_t segments, Begins begins,
                                         Ends ends, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending, segments, begins, ends)
        .copying(keys_in, keys_out, values_in, values_out, options...);
  }

  template <typename Key, template <typename> class Buffers, typename Begins, typename Ends,
            typename... Options>
  static cudaError_t SortKeys(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                              std::int64_t count, std::int64_t segments, Begins begins, Ends ends,
                              const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending, segments, begins, ends)
        .overwriting_keys(keys, options...);
  }

  template <typename Key, template <typename> class Buffers, typename Begins, typename Ends,
            typename... Options>
  static cudaError_t SortKeysDescending(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                                        std::int64_t count, std::int64_t segments, Begins begins,
                                        Ends ends, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending, segments, begins, ends)
        .overwriting_keys(keys, options...);
  }

  template <typename Key, typename Value, template <typename> class Buffers, typename Begins,
            typename Ends, typename... Options>
  static cudaError_t SortPairs(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                               Buffers<Value>& values, std::int64_t count, std::int64_t segments,
                               Begins begins, Ends ends, const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending, segments, begins, ends)
        .overwriting(keys, values, options...);
  }

  template <typename Key, typename Value, template <typename> class Buffers, typename Begins,
            typename Ends, typename... Options>
  static cudaError_t SortPairsDescending(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                                         Buffers<Value>& values, std::int64_t count,
                                         std::int64_t segments, Begins begins, Ends ends,
                                         const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending, segments, begins, ends)
        .overwriting(keys, values, options...);
  }

 private:
  using direction = detail::sort::direction;

  template <typename Begins, typename Ends>
  static detail::sort::call<detail::sort::many_segments<Policies, Begins, Ends>> call(
      void* temp, std::size_t& temp_bytes, std::int64_t count, direction way, std::int64_t segments,
      Begins begins, Ends ends) {
    return {temp, temp_bytes, count, way, {{begins, ends, segments}}};
  }
};

using DeviceSegmentedRadixSort = DeviceSegmentedRadixSortWith<tuning::sort_policies>;
}  // namespace photofinish
