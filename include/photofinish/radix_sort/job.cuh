// What is to be sorted, and between which arrays each pass moves it.
#pragma once
#include <photofinish/radix_sort/key_order.cuh>
#include <photofinish/radix_sort/tuning.hpp>

namespace photofinish::detail::sort {
struct no_value {};

/// All values of one size and alignment share their kernels.
template <std::size_t Bytes, std::size_t Alignment>
struct opaque_bytes {
  unsigned_of<Alignment> parts[Bytes / Alignment];
};
template <typename T>
using opaque = std::conditional_t<std::is_same_v<T, no_value>, no_value,
                                  opaque_bytes<sizeof(T), (alignof(T) < 16 ? alignof(T) : 16)>>;

template <typename T>
inline constexpr int bytes_of = std::is_same_v<T, no_value> ? 0 : int{sizeof(T)};
template <typename T>
inline constexpr int registers_for = bytes_of<T> / (alignof(T) < 4 ? int{alignof(T)} : 4);

template <typename Key, typename Value>
struct item_arrays {
  static constexpr bool has_values = bytes_of<Value> > 0;
  Key* keys;
  Value* values;

  __device__ item_arrays operator+(std::int64_t items) const {
    return {keys + items, has_values ? values + items : nullptr};
  }
};

/// The passes that are made, a bit for each.
struct pass_set {
  std::uint32_t chosen;

  __device__ bool has(int pass) const { return (chosen >> pass & 1) != 0; }
  __device__ int before(int pass) const { return __popc(chosen & ((1U << pass) - 1)); }
  __device__ int after(int pass) const { return __popc(chosen >> pass >> 1); }
};

template <typename Order, typename Value>
struct job {
  using key_order = Order;
  using key = typename Order::key;
  using value = Value;
  using arrays = item_arrays<key, value>;
  static constexpr bool has_values = arrays::has_values;
  static constexpr int item_bytes = bytes_of<key> + bytes_of<value>;
  static_assert(item_bytes <= 128, "a key and its value take at most 128 bytes; sort indices");
  static constexpr int item_registers = registers_for<key> + registers_for<value>;
  static constexpr int tuned_bytes = tuning::size_class(std::size_t{4} * item_registers);

  /// The items that a thread holds.
  __host__ __device__ static constexpr int rows(const tuning::sort_policy& policy) {
    return policy.words < item_registers ? 1 : policy.words / item_registers;
  }

  Order order;
  arrays in;
  arrays out;
  arrays spare;
  bool overwrites;  // if so, `in` is `out` or `spare`
  std::int64_t count;

  /// A pass whose digit never varies is skipped, unless the items need it to end up in `out`.
  __device__ pass_set passes_for(std::uint32_t varying) const {
    const bool lacks_one = overwrites ? (__popc(varying) + order.passes()) % 2 == 1 : varying == 0;
    return {lacks_one ? varying | (varying + 1) : varying};
  }

  __device__ arrays destination(pass_set passes, int pass) const {
    return either(passes.after(pass) % 2 == 0, out, spare);
  }
  __device__ arrays source(pass_set passes, int pass) const {
    return either(passes.before(pass) == 0, in, either(passes.after(pass) % 2 == 0, spare, out));
  }

 private:
  /// By value, since a choice between references would copy the job to local memory.
  __device__ static arrays either(bool is_first, arrays first, arrays second) {
    return {is_first ? first.keys : second.keys, is_first ? first.values : second.values};
  }
};
}  // namespace photofinish::detail::sort
