// Turns the arguments of any of the sorts' forms into a job.
#pragma once
#include <photofinish/radix_sort/double_buffer.hpp>
#include <photofinish/radix_sort/job.cuh>

namespace photofinish::detail::sort {
enum class direction : std::uint8_t { ascending, descending };

template <typename Key, typename Decomposer>
struct options {
  key_order<Key, Decomposer> order;
  cudaStream_t stream = nullptr;
  bool is_valid = true;

  /// `Stream` is an integer if the caller wrote 0 or NULL.
  template <typename Stream>
  options(Decomposer decomposer, int begin_bit, int end_bit, const Stream& given)
      : order{decomposer, begin_bit, end_bit, 0} {
    if constexpr (std::is_integral_v<Stream>) {
      is_valid = given == 0;
    } else {
      stream = given;
    }
    is_valid = is_valid && 0 <= begin_bit && begin_bit <= end_bit && end_bit <= order.bits;
    if (begin_bit == end_bit) order.begin_bit = order.end_bit = 0;
  }
};

template <typename Decomposer, typename Key>
using if_decomposes =
    std::enable_if_t<!std::is_convertible_v<Decomposer, int>, options<Key, Decomposer>>;

template <typename Key, typename Stream = cudaStream_t>
options<Key, whole_key> options_for(int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                    const Stream& stream = {}) {
  return {whole_key{}, begin_bit, end_bit, stream};
}

template <typename Key, typename Decomposer, typename Stream = cudaStream_t>
if_decomposes<Decomposer, Key> options_for(Decomposer decomposer, int begin_bit, int end_bit,
                                           const Stream& stream = {}) {
  return {decomposer, begin_bit, end_bit, stream};
}

template <typename Key, typename Decomposer, typename Stream = cudaStream_t>
if_decomposes<Decomposer, Key> options_for(Decomposer decomposer, const Stream& stream = {}) {
  return {decomposer, 0, key_order<Key, Decomposer>::bits, stream};
}

/// `Parts` has `sort(temp, temp_bytes, job, stream)`, and `is_empty()` if that moves nothing.
template <typename Parts>
struct call {
  void* temp;
  std::size_t& temp_bytes;
  std::int64_t count;
  direction way;
  Parts parts;

  template <typename Key, typename Value, typename... Options>
  cudaError_t copying(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                      const Options&... given) const {
    // Only a sort that overwrites writes to `in`.
    const auto in = arrays_of(const_cast<Key*>(keys_in), const_cast<Value*>(values_in));
    return run(options_for<Key>(given...), in, arrays_of(keys_out, values_out), {}, false);
  }

  template <typename Key, typename... Options>
  cudaError_t copying_keys(const Key* in, Key* out, const Options&... given) const {
    return copying<Key, no_value>(in, out, nullptr, nullptr, given...);
  }

  template <typename Keys, typename Values, typename... Options>
  cudaError_t overwriting(Keys& keys, Values& values, const Options&... given) const {
    const auto chosen = options_for<std::remove_pointer_t<decltype(keys.Current())>>(given...);
    const auto current = arrays_of(keys.Current(), values.Current());
    const auto alternate = arrays_of(keys.Alternate(), values.Alternate());
    // The host must name the result before the device knows which passes it will skip.
    const bool swaps = chosen.order.passes() % 2 == 1;
    const auto error =
        run(chosen, current, swaps ? alternate : current, swaps ? current : alternate, true);
    if (error == cudaSuccess && swaps && temp != nullptr && count > 0 && !parts.is_empty()) {
      keys.selector ^= 1;
      values.selector ^= 1;
    }
    return error;
  }

  template <typename Keys, typename... Options>
  cudaError_t overwriting_keys(Keys& keys, const Options&... given) const {
    DoubleBuffer<no_value> none;
    return overwriting(keys, none, given...);
  }

  template <typename Key, typename Value>
  static item_arrays<Key, opaque<Value>> arrays_of(Key* keys, Value* values) {
    return {keys, reinterpret_cast<opaque<Value>*>(values)};
  }

  template <typename Key, typename Decomposer, typename Value>
  cudaError_t run(options<Key, Decomposer> chosen, item_arrays<Key, Value> in,
                  item_arrays<Key, Value> out, item_arrays<Key, Value> spare,
                  bool overwrites) const {
    if (count < 0 || !chosen.is_valid) return cudaErrorInvalidValue;
    chosen.order.flip = way == direction::descending ? ~0U : 0U;
    const job<key_order<Key, Decomposer>, Value> all{chosen.order, in,         out,
                                                     spare,        overwrites, count};
    return parts.sort(temp, temp_bytes, all, chosen.stream);
  }
};
}  // namespace photofinish::detail::sort
