#pragma once
#include <photofinish/radix_sort/call.cuh>
#include <photofinish/radix_sort/dispatch.cuh>

namespace photofinish {
/// Stable sorts, called as `cub::DeviceRadixSort` is. `options` are one of:
///
///     begin_bit = 0, end_bit = all, stream = 0
///     decomposer, begin_bit, end_bit, stream = 0
///     decomposer, stream = 0
///
/// A key is an integer of 8 to 128 bits, a half, bfloat16, float or double; or a struct, for which
/// `decomposer(key)` gives a `cuda::std::tuple` of references to such fields, the most significant
/// first. Keys are mapped to unsigned bits that have their order, and `[begin_bit, end_bit)` of
/// those are compared. -0.0 ties with +0.0, NaNs go by their bits to the end that their sign names,
/// and every key keeps its bits. Values are moved as bytes.
///
/// The forms with pointers leave their input as it is, and no two arrays may overlap. Those with a
/// `DoubleBuffer`, ours or CUB's, overwrite both its arrays, and `Current()` then names the result.
///
/// With a null `temp`, a call only sets `temp_bytes`. Otherwise it queues the work on `stream`, and
/// neither waits nor allocates. It returns CUDA's error, or `cudaErrorInvalidValue` for a negative
/// count, bits outside the key or too little scratch.
///
/// `Policies::choose(sm, item_bytes)` is `constexpr` and gives a `tuning::sort_policy`, which
/// affects speed and never results.
template <typename Policies>
struct DeviceRadixSortWith {
  template <typename Key, typename... Options>
  static cudaError_t SortKeys(void* temp, std::size_t& temp_bytes, const Key* in, Key* out,
                              std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending).copying_keys(in, out, options...);
  }

  template <typename Key, typename... Options>
  static cudaError_t SortKeysDescending(void* temp, std::size_t& temp_bytes, const Key* in,
                                        Key* out, std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending).copying_keys(in, out, options...);
  }

  template <typename Key, typename Value, typename... Options>
  static cudaError_t SortPairs(void* temp, std::size_t& temp_bytes, const Key* keys_in,
                               Key* keys_out, const Value* values_in, Value* values_out,
                               std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending)
        .copying(keys_in, keys_out, values_in, values_out, options...);
  }

  template <typename Key, typename Value, typename... Options>
  static cudaError_t SortPairsDescending(void* temp, std::size_t& temp_bytes, const Key* keys_in,
                                         Key* keys_out, const Value* values_in, Value* values_out,
                                         std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending)
        .copying(keys_in, keys_out, values_in, values_out, options...);
  }

  template <typename Key, template <typename> class Buffers, typename... Options>
  static cudaError_t SortKeys(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                              std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending).overwriting_keys(keys, options...);
  }

  template <typename Key, template <typename> class Buffers, typename... Options>
  static cudaError_t SortKeysDescending(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                                        std::int64_t count, const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending).overwriting_keys(keys, options...);
  }

  template <typename Key, typename Value, template <typename> class Buffers, typename... Options>
  static cudaError_t SortPairs(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                               Buffers<Value>& values, std::int64_t count,
                               const Options&... options) {
    return call(temp, temp_bytes, count, direction::ascending)
        .overwriting(keys, values, options...);
  }

  template <typename Key, typename Value, template <typename> class Buffers, typename... Options>
  static cudaError_t SortPairsDescending(void* temp, std::size_t& temp_bytes, Buffers<Key>& keys,
                                         Buffers<Value>& values, std::int64_t count,
                                         const Options&... options) {
    return call(temp, temp_bytes, count, direction::descending)
        .overwriting(keys, values, options...);
  }

 private:
  using direction = detail::sort::direction;

  static detail::sort::call<detail::sort::one_sequence<Policies>> call(void* temp,
                                                                       std::size_t& temp_bytes,
                                                                       std::int64_t count,
                                                                       direction way) {
    return {temp, temp_bytes, count, way, {}};
  }
};

using DeviceRadixSort = DeviceRadixSortWith<tuning::sort_policies>;
}  // namespace photofinish
