#include "typed.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <photofinish/adjacent_difference.cuh>
#include <photofinish/device_buffer.hpp>
#include <photofinish/radix_sort.cuh>

namespace photofinish::python {
namespace {
template <typename Use>
void with_type(const std::string& name, Use use) {
  if (name == "int32") return use(std::int32_t{});
#ifndef PHOTOFINISH_PYTHON_INT32_ONLY
  if (name == "int8") return use(std::int8_t{});
  if (name == "int16") return use(std::int16_t{});
  if (name == "int64") return use(std::int64_t{});
  if (name == "uint8") return use(std::uint8_t{});
  if (name == "uint16") return use(std::uint16_t{});
  if (name == "uint32") return use(std::uint32_t{});
  if (name == "uint64") return use(std::uint64_t{});
  if (name == "float16") return use(__half{});
  if (name == "bfloat16") return use(__nv_bfloat16{});
  if (name == "float32") return use(float{});
  if (name == "float64") return use(double{});
#endif
  throw std::invalid_argument("this build has no kernels for " + name);
}

template <typename Call>
void with_scratch(cudaStream_t stream, Call call) {
  std::size_t bytes = 0;
  throw_if_failed(call(nullptr, bytes));
  const device_buffer<char> scratch(bytes, stream);
  throw_if_failed(call(scratch.data(), bytes));
}

/// The caller's array, and a second for the sort to alternate with.
template <typename T>
struct sorted_array {
  sorted_array(void* data, std::int64_t items, cudaStream_t stream)
      : own(static_cast<T*>(data)), count(items), spare(count, stream), both(own, spare.data()) {}

  void bring_back() {
    if (both.Current() == own) return;
    throw_if_failed(cudaMemcpyAsync(own, both.Current(), count * sizeof(T),
                                    cudaMemcpyDeviceToDevice, spare.stream()));
  }

  T* own;
  std::size_t count;
  device_buffer<T> spare;
  DoubleBuffer<T> both;
};

template <typename Key>
void sort_keys(const typed_items& given, bool descends, cudaStream_t stream) {
  constexpr int bits = 8 * sizeof(Key);
  sorted_array<Key> keys(given.data, given.count, stream);
  with_scratch(stream, [&](void* temp, std::size_t& bytes) {
    using sorts = DeviceRadixSort;
    return descends
               ? sorts::SortKeysDescending(temp, bytes, keys.both, given.count, 0, bits, stream)
               : sorts::SortKeys(temp, bytes, keys.both, given.count, 0, bits, stream);
  });
  keys.bring_back();
}

template <typename Key, typename Value>
void sort_pairs(const typed_items& given, void* given_values, bool descends, cudaStream_t stream) {
  constexpr int bits = 8 * sizeof(Key);
  const auto count = given.count;
  sorted_array<Key> keys(given.data, count, stream);
  sorted_array<Value> values(given_values, count, stream);
  with_scratch(stream, [&](void* temp, std::size_t& bytes) {
    using sorts = DeviceRadixSort;
    return descends ? sorts::SortPairsDescending(temp, bytes, keys.both, values.both, count, 0,
                                                 bits, stream)
                    : sorts::SortPairs(temp, bytes, keys.both, values.both, count, 0, bits, stream);
  });
  keys.bring_back();
  values.bring_back();
}

template <typename Item>
void subtract(const typed_items& items, void* to, bool is_right, cudaStream_t stream) {
  auto* const in = static_cast<Item*>(items.data);
  auto* const out = static_cast<Item*>(to);
  const auto count = items.count;
  const cuda::std::minus<Item> minus;
  with_scratch(stream, [&](void* temp, std::size_t& bytes) {
    using differences = DeviceAdjacentDifference;
    if (in == out) {
      return is_right ? differences::SubtractRight(temp, bytes, in, count, minus, stream)
                      : differences::SubtractLeft(temp, bytes, in, count, minus, stream);
    }
    return is_right ? differences::SubtractRightCopy(temp, bytes, in, out, count, minus, stream)
                    : differences::SubtractLeftCopy(temp, bytes, in, out, count, minus, stream);
  });
}
}  // namespace

void sort(const typed_items& keys, void* values, int value_bytes, bool descends,
          cudaStream_t stream) {
  with_type(keys.type, [&](auto example) {
    using key = decltype(example);
    if (value_bytes == 4) return sort_pairs<key, std::uint32_t>(keys, values, descends, stream);
    if (value_bytes == 8) return sort_pairs<key, std::uint64_t>(keys, values, descends, stream);
    sort_keys<key>(keys, descends, stream);
  });
}

void subtract_neighbours(const typed_items& items, void* out, bool is_right, cudaStream_t stream) {
  with_type(items.type, [&](auto example) {
    using item = decltype(example);
    // Unsigned integers give the same bits, and may wrap.
    if constexpr (std::is_integral_v<item>) {
      subtract<std::make_unsigned_t<item>>(items, out, is_right, stream);
    } else {
      subtract<item>(items, out, is_right, stream);
    }
  });
}
}  // namespace photofinish::python
