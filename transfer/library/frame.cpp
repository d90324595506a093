#include "frame.hpp"

#include <cstring>

namespace photofinish::transfer::frame {
word checksum(const void* data, std::size_t bytes, std::size_t first) {
  const auto term = [&](std::size_t position, std::size_t size) {
    word value = 0;
    std::memcpy(&value, static_cast<const char*>(data) + position * sizeof(word), size);
    return checksum_term(value, position);
  };
  const std::size_t whole = bytes / sizeof(word);
  word sum = bytes % sizeof(word) == 0 ? 0 : term(whole, bytes % sizeof(word));
  for (std::size_t position = first; position < whole; ++position) {
    sum += term(position, sizeof(word));
  }
  return sum;
}

void check_arguments(const void* frame, std::size_t raw_bytes, std::size_t most_bytes) {
  if (reinterpret_cast<std::uintptr_t>(frame) % 16 != 0) {
    throw std::invalid_argument("a frame must be aligned to 16 bytes");
  }
  if (raw_bytes > most_bytes) {
    throw std::invalid_argument(std::to_string(raw_bytes) + " bytes are more than the " +
                                std::to_string(most_bytes) + " that this codec was made for");
  }
}

void check_size(const layout& expected, std::size_t frame_bytes) {
  if (frame_bytes < expected.table_end() || frame_bytes % 16 != 0) {
    throw corrupt_frame("a frame was cut short");
  }
}

void check_header(const header& found, word checksum_now, const layout& expected,
                  std::size_t frame_bytes) {
  if (found.checksum != checksum_now || found.frame_bytes != frame_bytes) {
    throw corrupt_frame("a frame does not match its checksum");
  }
  if (found.raw_bytes != expected.raw_bytes || found.format != expected.format) {
    throw corrupt_frame("a frame was made with another codec, chunk size or length");
  }
}

void fail_chunk() { throw corrupt_frame("a chunk of a frame cannot be decompressed"); }
}  // namespace photofinish::transfer::frame
