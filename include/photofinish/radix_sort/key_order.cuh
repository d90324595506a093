// Maps a key to the unsigned bits by which it is sorted.
#pragma once
#include <photofinish/primitives/launch.cuh>

#include <cuda/std/tuple>

#include <cstring>
#include <type_traits>
#include <utility>

struct __half;         // NOLINT(bugprone-reserved-identifier): CUDA's, whose headers are slow
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace photofinish::detail::sort {
inline constexpr int digit_bits = 8;
inline constexpr int digits = 1 << digit_bits;

/// Where a row starts in a table with a column for each digit.
__host__ __device__ constexpr int by_digit(int row) { return row * digits; }

template <typename T, typename... Choices>
inline constexpr bool is_any_of = (std::is_same_v<T, Choices> || ...);
template <typename T>
inline constexpr bool is_float = is_any_of<T, float, double, __half, __nv_bfloat16>;
template <typename T>
inline constexpr bool is_integer =
    std::is_integral_v<T> || is_any_of<T, __int128, unsigned __int128>;

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<
        Bytes == 2, std::uint16_t,
        std::conditional_t<Bytes == 4, std::uint32_t,
                           std::conditional_t<Bytes == 8, std::uint64_t, unsigned __int128>>>>;

template <typename Field>
__device__ __forceinline__ auto mapped_field(const Field& field) {
  static_assert(is_integer<Field> || is_float<Field>,
                "a key is an integer, half, bfloat16, float or double, or has a decomposer that "
                "gives a tuple of those");
  using bits = unsigned_of<sizeof(Field)>;
  constexpr int top = 8 * sizeof(Field) - 1;
  constexpr bits sign = bits{1} << top;
  bits raw;
  memcpy(&raw, &field, sizeof raw);
  if constexpr (is_float<Field>) {
    // Minus zero is not above `sign`, and so maps as plus zero does.
    return static_cast<bits>(raw > sign ? ~raw : raw | sign);
  } else {
    return static_cast<bits>(static_cast<Field>(-1) < Field{1} ? raw ^ sign : raw);
  }
}

/// The decomposer of a key that is a number.
struct whole_key {
  template <typename Key>
  __host__ __device__ cuda::std::tuple<Key&> operator()(Key& key) const {
    return {key};
  }
};

template <typename Fields, std::size_t... Index>
constexpr int bits_of_fields(std::size_t first, std::index_sequence<Index...>) {
  return (0 + ... +
          (Index < first ? 0 : 8 * int{sizeof(cuda::std::tuple_element_t<Index, Fields>)}));
}

/// An unsigned number, with its least significant word first.
template <int Words>
struct wide_number {
  std::uint32_t words[Words];

  /// The 32 bits from `first` up. Indexing by a variable would move the words out of registers.
  __device__ __forceinline__ std::uint32_t bits_from(int first) const {
    if constexpr (Words == 1) {
      return words[0] >> first;
    } else if constexpr (Words == 2) {
      return static_cast<std::uint32_t>((std::uint64_t{words[1]} << 32 | words[0]) >> first);
    } else {
      std::uint32_t low = 0;
      std::uint32_t high = 0;
#pragma unroll
      for (int word = 0; word < Words; ++word) {
        const std::uint32_t chosen = first / 32 == word ? ~0U : 0U;
        low |= words[word] & chosen;
        if (word + 1 < Words) high |= words[word + 1] & chosen;
      }
      return __funnelshift_r(low, high, first);
    }
  }

  __device__ __forceinline__ bool is_below(const wide_number& other, bool if_equal) const {
    bool below = if_equal;
#pragma unroll
    for (int word = 0; word < Words; ++word) {
      below = words[word] == other.words[word] ? below : words[word] < other.words[word];
    }
    return below;
  }
};

template <typename Key, typename Decomposer>
struct key_order {
  using key = Key;
  using fields = std::invoke_result_t<const Decomposer&, Key&>;
  using field_indices = std::make_index_sequence<cuda::std::tuple_size<fields>::value>;
  template <std::size_t First>
  static constexpr int bits_from_field = bits_of_fields<fields>(First, field_indices{});
  static constexpr int bits = bits_from_field<0>;
  static_assert(bits > 0 && bits <= 256, "a key's fields take 1 to 32 bytes");
  static constexpr int words = divided_up(bits, 32);
  using number = wide_number<words>;

  Decomposer decomposer;
  int begin_bit;
  int end_bit;
  std::uint32_t flip;  // all ones to descend

  /// An empty range of bits takes one, which copies.
  __host__ __device__ int passes() const {
    return end_bit == begin_bit ? 1 : divided_up(end_bit - begin_bit, digit_bits);
  }

  /// A function from a key to its digit in that pass.
  __device__ __forceinline__ auto digit_in(int pass) const {
    const int first = begin_bit + pass * digit_bits;
    const std::uint32_t mask = (1U << min(digit_bits, end_bit - first)) - 1;
    return
        [*this, first, mask](const Key& of) { return (mapped(of).bits_from(first) ^ flip) & mask; };
  }

  /// The digits of all the passes.
  __device__ __forceinline__ number significant(const Key& of) const {
    const number all = mapped(of);
    number kept;
#pragma unroll
    for (int word = 0; word < words; ++word) {
      const int first = begin_bit + 32 * word;
      const std::uint32_t mask = __funnelshift_lc(~0U, 0, max(end_bit - first, 0));
      const bool is_in_place = words > 2 && begin_bit == 0;
      kept.words[word] =
          ((is_in_place ? all.words[word] : all.bits_from(min(first, bits - 1))) ^ flip) & mask;
    }
    return kept;
  }

 private:
  __device__ __forceinline__ number mapped(Key of) const {
    number all{};
    add_fields(all, decomposer(of), field_indices{});
    return all;
  }

  template <std::size_t... Index>
  __device__ __forceinline__ static void add_fields(number& all, const fields& of,
                                                    std::index_sequence<Index...>) {
    (add_field<bits_from_field<Index + 1>>(all, mapped_field(cuda::std::get<Index>(of))), ...);
  }

  template <int First, typename Bits>
  __device__ __forceinline__ static void add_field(number& all, Bits field) {
    constexpr int field_bits = 8 * sizeof(Bits);
    all.words[First / 32] |= static_cast<std::uint32_t>(field) << First % 32;
#pragma unroll
    for (int done = 32 - First % 32; done < field_bits; done += 32) {
      all.words[(First + done) / 32] |= static_cast<std::uint32_t>(field >> done);
    }
  }
};
}  // namespace photofinish::detail::sort
