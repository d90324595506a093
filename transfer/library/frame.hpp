#pragma once

#include <photofinish/transfer/codec.hpp>

#ifdef __CUDACC__
#define PHOTOFINISH_ANYWHERE __host__ __device__
#else
#define PHOTOFINISH_ANYWHERE
#endif

/// A frame is a header, an entry for each chunk, and the chunks in any order. The table and each
/// chunk are padded with zeros to 16 bytes. Numbers are little-endian.
namespace photofinish::transfer::frame {
using word = std::uint64_t;

struct header {
  word checksum;  // of every later word
  word raw_bytes;
  word frame_bytes;
  word format;
};

struct entry {
  std::uint32_t offset;
  std::uint32_t bytes;  // a chunk that kept its raw size is stored, not compressed
};

inline constexpr std::size_t header_words = sizeof(header) / sizeof(word);

PHOTOFINISH_ANYWHERE constexpr std::size_t padded(std::size_t bytes) {
  return (bytes + 15) / 16 * 16;
}

/// A checksum is the sum of these, so a GPU can add them in any order, which rules out the usual
/// hashes. At one position no two values give the same term: a change within a word always shows.
PHOTOFINISH_ANYWHERE constexpr word checksum_term(word value, std::size_t position) {
  const word mixed = (value ^ (value >> 29) ^ (position * 0x9e3779b97f4a7c15)) * 0xd1342543de82ef95;
  return mixed ^ (mixed >> 32);
}

/// Of host memory, from word `first` on. A last partial word is filled with zeros.
word checksum(const void* data, std::size_t bytes, std::size_t first = 0);

/// How raw bytes are cut into chunks.
struct layout {
  layout(const codec& settings, std::size_t bytes)
      : raw_bytes(bytes),
        chunk_bytes(settings.chunk_bytes),
        // Cascaded takes only whole integers, so a ragged end is a stored chunk of its own.
        coded_bytes(settings.kind == algorithm::cascaded ? bytes / 8 * 8 : bytes),
        coded_chunks((coded_bytes + chunk_bytes - 1) / chunk_bytes),
        chunks(coded_chunks + (coded_bytes < bytes ? 1 : 0)),
        format(version << 56 | static_cast<word>(settings.kind) << 48 | chunk_bytes) {}

  PHOTOFINISH_ANYWHERE std::size_t start_of(std::size_t chunk) const {
    return chunk < coded_chunks ? chunk * chunk_bytes : coded_bytes;
  }

  PHOTOFINISH_ANYWHERE std::size_t size_of(std::size_t chunk) const {
    return (chunk < coded_chunks ? start_of(chunk + 1) : raw_bytes) - start_of(chunk);
  }

  PHOTOFINISH_ANYWHERE std::size_t table_end() const {
    return padded(sizeof(header) + chunks * sizeof(entry));
  }

  PHOTOFINISH_ANYWHERE bool is_sound(entry found, std::size_t chunk,
                                     std::size_t frame_bytes) const {
    return found.offset % 16 == 0 && found.offset >= table_end() && found.bytes > 0 &&
           found.bytes <= size_of(chunk) && word{found.offset} + found.bytes <= frame_bytes;
  }

  static constexpr word version = 1;
  std::size_t raw_bytes;
  std::size_t chunk_bytes;
  std::size_t coded_bytes;
  std::size_t coded_chunks;
  std::size_t chunks;
  word format;
};

/// @throws std::invalid_argument unless a coder that was made for `most_bytes` can take these.
void check_arguments(const void* frame, std::size_t raw_bytes, std::size_t most_bytes);

/// Before a frame is read at all.
/// @throws corrupt_frame
void check_size(const layout& expected, std::size_t frame_bytes);

/// @throws corrupt_frame
void check_header(const header& found, word checksum_now, const layout& expected,
                  std::size_t frame_bytes);

[[noreturn]] void fail_chunk();
}  // namespace photofinish::transfer::frame
