#pragma once
#include <photofinish/batched_copy/warp_copy.cuh>
#include <photofinish/primitives/iterators.cuh>

/// Copying memory. No access reaches outside a buffer, not even to read.
namespace photofinish::detail::batched {
struct alignas(16) addresses {
  std::uintptr_t from;
  std::uintptr_t to;

  __device__ addresses operator+(std::int64_t bytes) const { return {from + bytes, to + bytes}; }
};

template <typename Word>
__device__ Word read_at(std::uintptr_t address) {
  return __ldg(static_cast<const Word*>(__cvta_global_to_generic(address)));
}

template <typename Word>
__device__ void write_at(std::uintptr_t address, Word word) {
  *static_cast<Word*>(__cvta_global_to_generic(address)) = word;
}

/// Both sides are aligned to the word.
template <typename Word>
struct aligned_run {
  static constexpr std::int64_t bytes = sizeof(Word);
  addresses at;

  __device__ Word load(unsigned index) const { return read_at<Word>(at.from + index * bytes); }
  __device__ void store(unsigned index, Word word) const { write_at(at.to + index * bytes, word); }
};

/// Only the destination is aligned. A piece comes from the four or five 32-bit words that hold it.
struct shifted_run {
  static constexpr std::int64_t bytes = sizeof(uint4);
  struct words {
    unsigned of[5];
  };
  addresses at;

  __device__ words load(unsigned index) const {
    const auto first = (at.from & ~std::uintptr_t{3}) + index * bytes;
    words read{};
#pragma unroll
    for (int word = 0; word < 4; ++word)
      read.of[word] = read_at<unsigned>(first + sizeof(unsigned) * word);
    if (at.from % 4 != 0) read.of[4] = read_at<unsigned>(first + bytes);
    return read;
  }

  __device__ void store(unsigned index, const words& read) const {
    const auto word = [&](int number) {
      return __funnelshift_r(read.of[number], read.of[number + 1], at.from % 4 * 8);
    };
    write_at(at.to + index * bytes, uint4{word(0), word(1), word(2), word(3)});
  }
};

template <int Depth, typename Run>
__device__ __forceinline__ void copy_runs(const addresses& at, int units, addresses* table) {
  copy_listed_runs<Depth>(
      units, table, [&](int start) { return at + -start * Run::bytes; },
      [](const addresses& listed) { return Run{listed}; });
}

/// A head, then a body of 16-byte pieces that are aligned in the destination, then a tail.
struct buffer_parts {
  int head = 0;
  std::int64_t pieces = 0;
  int tail = 0;

  buffer_parts() = default;

  /// For a buffer of at least `least_bytes`. Where the words that hold the first or last piece
  /// would stick out of the source, that piece is left to the head or the tail.
  static constexpr int least_bytes = 18 + 3;
  __device__ buffer_parts(const addresses& at, std::int64_t bytes, int alignment)
      : head(static_cast<int>((0 - at.to) & (alignment - 1))) {
    const int shift = static_cast<int>((at.from + head) % 4);
    if (head < shift) head += alignment;
    pieces = (bytes - head - (4 - shift) % 4) / 16;
    tail = static_cast<int>(bytes - head - pieces * 16);
  }
};

/// `SizeUnit` is the bytes of one of what `sizes` count.
template <typename Sources, typename Destinations, typename Sizes, std::size_t SizeUnit>
struct byte_batch {
  static constexpr int piece_bytes = 16;
  static constexpr int line_bytes = 128;  // a large body starts on one, so that no store spans two
  using table_entry = addresses;

  Sources sources;
  Destinations destinations;
  Sizes sizes;

  /// Each lane gives a buffer, or -1. Returns the pieces that are left for `copy_tile`.
  template <typename Shape>
  __device__ std::int64_t copy_small(std::int64_t buffer, addresses* table) {
    const auto bytes = buffer < 0 ? 0 : size_of(buffer);
    const auto at = buffer < 0 ? addresses{} : addresses_of(buffer);
    const bool has_words = __all_sync(all_lanes, bytes == 0 || (at.from | at.to | bytes) % 4 == 0);
    const bool has_body =
        bytes >= max(Shape::short_words * (has_words ? 4 : 1), buffer_parts::least_bytes);
    if (!__any_sync(all_lanes, has_body)) {
      copy_end<Shape>(at, static_cast<int>(bytes), has_words, table);
      return 0;
    }

    const bool is_large = has_body && bytes > Shape::tile_pieces * 16;
    auto parts = has_body ? buffer_parts(at, bytes, is_large ? line_bytes : 16) : buffer_parts();
    if (!has_body) parts.head = static_cast<int>(bytes);
    copy_parts<Shape>(at, parts, is_large ? 0 : static_cast<int>(parts.pieces), has_words, table);
    return is_large ? parts.pieces : 0;
  }

  /// A few buffers at a time, so that what their ends share with their bodies is still in cache.
  template <typename Shape>
  __device__ static void copy_parts(const addresses& at, const buffer_parts& parts, int pieces,
                                    bool has_words, addresses* table) {
    const auto body = at + parts.head;
    const bool is_aligned = __all_sync(all_lanes, pieces == 0 || body.from % 16 == 0);
    const int pieces_so_far = sum_up_to_own_lane(pieces);
    for (int first = 0, done = 0; first < lanes;) {
      const bool is_now = own_lane() == first ||
                          (own_lane() > first && pieces_so_far - done <= Shape::group_pieces);
      first += __popc(__ballot_sync(all_lanes, is_now));
      done = __shfl_sync(all_lanes, pieces_so_far, first - 1);
      if (is_aligned) {
        copy_runs<Shape::pieces, aligned_run<uint4>>(body, is_now ? pieces : 0, table);
      } else {
        copy_runs<Shape::pieces, shifted_run>(body, is_now ? pieces : 0, table);
      }
#pragma unroll 1
      for (int end = 0; end < 2; ++end) {
        const int bytes = end == 0 ? parts.head : parts.tail;
        copy_end<Shape>(end == 0 ? at : body + parts.pieces * 16, is_now ? bytes : 0, has_words,
                        table);
      }
    }
  }

  template <typename Shape>
  __device__ static void copy_end(const addresses& at, int bytes, bool has_words,
                                  addresses* table) {
    if (has_words) {
      copy_runs<Shape::words, aligned_run<unsigned>>(at, bytes / 4, table);
    } else {
      copy_runs<Shape::words, aligned_run<unsigned char>>(at, bytes, table);
    }
  }

  template <typename Shape>
  __device__ void copy_tile(std::int64_t buffer, std::int64_t first_piece) {
    const auto at = addresses_of(buffer);
    const buffer_parts parts(at, size_of(buffer), line_bytes);
    const auto first = at + (parts.head + first_piece * 16);
    const auto pieces = static_cast<int>(min(parts.pieces - first_piece, Shape::tile_pieces));
    if (first.from % 16 == 0) {
      copy_one_run<Shape::pieces>(aligned_run<uint4>{first}, pieces);
    } else {
      copy_one_run<Shape::pieces>(shifted_run{first}, pieces);
    }
  }

  __device__ std::int64_t size_of(std::int64_t buffer) {
    const value_of<Sizes> size = sizes[buffer];
    return static_cast<std::int64_t>(size) * static_cast<std::int64_t>(SizeUnit);
  }

  __device__ addresses addresses_of(std::int64_t buffer) {
    const value_of<Sources> from = sources[buffer];
    const value_of<Destinations> to = destinations[buffer];
    return {reinterpret_cast<std::uintptr_t>(unwrapped(from)),
            reinterpret_cast<std::uintptr_t>(unwrapped(to))};
  }
};
}  // namespace photofinish::detail::batched
