#pragma once
#include <photofinish/primitives/iterators.cuh>

#include <cstdint>
#include <cstring>

/// Neighbouring items that one thread loads or stores in one instruction.
namespace photofinish::detail::difference {
template <int Bytes>
using word_of = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint16_t>>>;

/// Only an item that is aligned to its size is sure to meet a pack's boundary.
template <typename Iterator>
constexpr bool can_pack() {
  if constexpr (is_plain_pointer<Iterator>) {
    return std::alignment_of_v<value_of<Iterator>> == sizeof(value_of<Iterator>);
  } else {
    return false;
  }
}

/// Results are made in registers first, which a user's type may not allow.
template <typename Item, typename Output>
constexpr bool can_pack_results() {
  using result = std::remove_pointer_t<Output>;
  return can_pack<Output>() && (std::is_same_v<Item, result> ||
                                (std::is_arithmetic_v<Item> && std::is_arithmetic_v<result>));
}

template <typename Item, int Width, bool IsOneWord>
struct pack {
  Item items[Width];

  template <typename Input>
  __device__ void load(Input input, std::int64_t first) {
#pragma unroll
    for (int at = 0; at < Width; ++at) items[at] = input[first + at];
  }
  __device__ void unpack(Item (&into)[Width]) const {
#pragma unroll
    for (int at = 0; at < Width; ++at) into[at] = items[at];
  }
};

/// Taken apart only when it is used, so that no load waits for the one before it.
template <typename Item, int Width>
struct pack<Item, Width, true> {
  word_of<Width * sizeof(Item)> word;

  __device__ void load(const Item* input, std::int64_t first) {
    word = *reinterpret_cast<const decltype(word)*>(input + first);
  }
  __device__ void unpack(Item (&into)[Width]) const { memcpy(into, &word, sizeof word); }
};

template <typename Result, int Width>
__device__ void store_pack(Result* output, const Result (&results)[Width]) {
  word_of<sizeof results> word;
  memcpy(&word, results, sizeof word);
  *reinterpret_cast<decltype(word)*>(output) = word;
}
}  // namespace photofinish::detail::difference
