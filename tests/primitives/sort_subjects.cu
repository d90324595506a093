#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>
#include <photofinish/radix_sort.cuh>
#include <photofinish/segmented_radix_sort.cuh>

#include "sort_subject.hpp"

namespace {
using namespace photofinish;
using detail::sort::no_value;

struct small_policy {
  static constexpr tuning::sort_policy choose(int /*sm*/, int /*item_bytes*/) {
    return {256, 4, 1, 2, 4, 1, 100'000, 50};
  }
};

template <std::size_t Index>
struct tuned_policy {
  static constexpr tuning::sort_policy choose(int /*sm*/, int /*item_bytes*/) {
    return tuning::sort_entries[Index].policy;
  }
};

/// Its fields straddle words, and one is no part of its order.
struct mixed_key {
  std::int64_t time;
  float score;
  std::uint16_t shelf;
  std::int8_t level;
  std::uint8_t ignored;

  struct fields {
    __host__ __device__ auto operator()(mixed_key& key) const {
      return cuda::std::tie(key.shelf, key.score, key.time, key.level);
    }
  };
};

struct longest_key {
  unsigned __int128 low;
  double middle;
  std::int64_t high;

  struct fields {
    __host__ __device__ auto operator()(longest_key& key) const {
      return cuda::std::tie(key.high, key.middle, key.low);
    }
  };
};

template <typename Key>
constexpr bool is_struct = std::is_same_v<Key, mixed_key> || std::is_same_v<Key, longest_key>;

template <typename Key>
std::vector<key_field> fields_of() {
  using kind = number_kind;
  if constexpr (std::is_same_v<Key, mixed_key>) {
    return {{12, 2, kind::natural},
            {8, 4, kind::floating},
            {0, 8, kind::integer},
            {14, 1, kind::integer}};
  } else if constexpr (std::is_same_v<Key, longest_key>) {
    return {{24, 8, kind::integer}, {16, 8, kind::floating}, {0, 16, kind::natural}};
  } else if constexpr (std::is_class_v<Key> || std::is_floating_point_v<Key>) {
    return {{0, sizeof(Key), kind::floating}};
  } else {
    return {{0, sizeof(Key), static_cast<Key>(-1) < 1 ? kind::integer : kind::natural}};
  }
}

template <typename Device, typename Value, typename... Arguments>
cudaError_t sort_either_way(bool descends, Arguments&&... all) {
  if constexpr (std::is_same_v<Value, no_value>) {
    return descends ? Device::SortKeysDescending(all...) : Device::SortKeys(all...);
  } else {
    return descends ? Device::SortPairsDescending(all...) : Device::SortPairs(all...);
  }
}

template <typename Device, bool IsSegmented, typename Key, typename Value>
cudaError_t call_sort(void* temp, std::size_t& bytes, sort_call& call) {
  const auto with_options = [&](auto&&... front) {
    const auto [descends, begin, end] = call.order;
    if constexpr (is_struct<Key>) {
      return sort_either_way<Device, Value>(descends, temp, bytes, front..., typename Key::fields{},
                                            begin, end, call.stream);
    } else {
      return sort_either_way<Device, Value>(descends, temp, bytes, front..., begin, end,
                                            call.stream);
    }
  };
  const auto sort = [&](auto&&... arrays) {
    if constexpr (IsSegmented) {
      return with_options(arrays..., call.count, call.segments, call.begins, call.ends);
    } else {
      return with_options(arrays..., call.count);
    }
  };
  DoubleBuffer<Key> keys(static_cast<Key*>(call.keys[0]), static_cast<Key*>(call.keys[1]));
  DoubleBuffer<Value> values(static_cast<Value*>(call.values[0]),
                             static_cast<Value*>(call.values[1]));
  keys.selector = values.selector = call.current;
  cudaError_t status = cudaSuccess;
  if constexpr (std::is_same_v<Value, no_value>) {
    status = call.overwrites ? sort(keys) : sort(keys.Current(), keys.Alternate());
  } else {
    status = call.overwrites
                 ? sort(keys, values)
                 : sort(keys.Current(), keys.Alternate(), values.Current(), values.Alternate());
    if (values.selector != keys.selector) return cudaErrorUnknown;
  }
  call.current = call.overwrites || temp == nullptr ? keys.selector : call.current ^ 1;
  return status;
}

template <typename Policies, bool IsSegmented, typename Key, typename Value = no_value>
sort_subject subject(const std::string& name) {
  using device = std::conditional_t<IsSegmented, DeviceSegmentedRadixSortWith<Policies>,
                                    DeviceRadixSortWith<Policies>>;
  constexpr auto policy = Policies::choose(0, 0);
  constexpr int registers = detail::sort::registers_for<Key> + detail::sort::registers_for<Value>;
  return {name,
          fields_of<Key>(),
          sizeof(Key),
          detail::sort::bytes_of<Value>,
          policy.threads,
          policy.threads * std::max(policy.words / registers, 1),
          policy.large_bytes,
          call_sort<device, IsSegmented, Key, Value>};
}

template <bool IsSegmented, std::size_t Index>
sort_subject subject_of_entry() {
  constexpr auto entry = tuning::sort_entries[Index];
  using key = std::conditional_t<entry.item_bytes == 16, std::int64_t, float>;
  using value = std::conditional_t<entry.item_bytes == 4, no_value, key>;
  return subject<tuned_policy<Index>, IsSegmented, key, value>(
      "sm_" + std::to_string(entry.sm) + "_item_bytes_" + std::to_string(entry.item_bytes));
}

template <bool IsSegmented, std::size_t... Index>
std::vector<sort_subject> subjects_of_entries(std::index_sequence<Index...> /*entries*/) {
  return {subject_of_entry<IsSegmented, Index>()...};
}

constexpr auto entries = std::make_index_sequence<std::size(tuning::sort_entries)>();
}  // namespace

std::vector<sort_subject> sorts_by_type() {
  return {subject<small_policy, false, std::int8_t>("int8"),
          subject<small_policy, false, std::uint8_t, std::uint8_t>("uint8_pairs"),
          subject<small_policy, false, std::int16_t>("int16"),
          subject<small_policy, false, __half, std::array<char, 3>>("half_pairs"),
          subject<small_policy, false, __nv_bfloat16>("bfloat16"),
          subject<small_policy, false, std::uint32_t>("uint32"),
          subject<small_policy, false, double, std::uint16_t>("double_pairs"),
          subject<small_policy, false, __int128>("int128"),
          subject<small_policy, false, mixed_key>("struct"),
          subject<small_policy, false, longest_key, std::array<__int128, 6>>("largest_pairs")};
}

std::vector<sort_subject> segmented_sorts_by_type() {
  return {subject<small_policy, true, std::int8_t, std::uint16_t>("int8_pairs"),
          subject<small_policy, true, mixed_key>("struct")};
}

std::vector<sort_subject> sorts_by_policy() { return subjects_of_entries<false>(entries); }

std::vector<sort_subject> segmented_sorts_by_policy() { return subjects_of_entries<true>(entries); }
