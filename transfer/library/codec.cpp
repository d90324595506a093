#include "backends.hpp"
#include "frame.hpp"

#include <array>

namespace photofinish::transfer {
namespace {
void require_range(const char* setting, long long value, long long least, long long most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument(std::string(setting) + " must be from " + std::to_string(least) +
                              " to " + std::to_string(most) + ", not " + std::to_string(value));
}

void require_usable(const codec& settings, std::size_t most_bytes, processor on) {
  validate(settings);
  if (settings.kind == algorithm::none) throw std::invalid_argument("`none` makes no frames");
  if (most_bytes > most_bytes_per_frame) throw std::invalid_argument("a frame holds at most 1 GiB");
  if (const auto why = why_unavailable(settings.kind, on); !why.empty()) {
    throw std::invalid_argument(why);
  }
}
}  // namespace

const char* name(algorithm which) {
  return std::array{"none", "lz4", "snappy", "zstd", "cascaded", "ans"}.at(
      static_cast<std::size_t>(which));
}

std::string why_unavailable(algorithm which, processor on) {
  if (on == processor::gpu) return gpu::why_absent();
  if (which == algorithm::none || which == algorithm::lz4 || which == algorithm::zstd) return "";
  return name(which) + std::string(" needs nvCOMP and an NVIDIA GPU; the CPU has lz4 and zstd");
}

void validate(const codec& settings) {
  const auto chunk = settings.chunk_bytes;
  if (chunk < smallest_chunk_bytes || chunk > largest_chunk_bytes || chunk % 8 != 0) {
    throw std::invalid_argument("a chunk must be a multiple of 8 bytes from 512 B to 16 MiB, not " +
                                std::to_string(chunk) + " B");
  }
  require_range("level", settings.level, -7, 19);
  require_range("rle", settings.rle_passes, 0, 4);
  require_range("delta", settings.delta_passes, 0, 4);
  const auto width = settings.element_bytes;
  if (width != 1 && width != 2 && width != 4 && width != 8) {
    throw std::invalid_argument("an element has 1, 2, 4 or 8 bytes, not " + std::to_string(width));
  }
}

std::size_t frame_capacity(const codec& settings, std::size_t raw_bytes) {
  validate(settings);
  const frame::layout cut(settings, raw_bytes);
  return cut.table_end() + frame::padded(raw_bytes) + 16 * cut.chunks;
}

std::pmr::memory_resource& memory_of(placement where) {
  if (where.memory != nullptr) return *where.memory;
  return where.on == processor::gpu ? gpu::plain_memory() : *std::pmr::new_delete_resource();
}

std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes,
                                      placement where) {
  require_usable(settings, most_bytes, where.on);
  if (where.on == processor::cpu) return cpu::make_encoder(settings, most_bytes);
  return gpu::make_encoder(settings, most_bytes, memory_of(where));
}

std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                      placement where) {
  require_usable(settings, most_bytes, where.on);
  if (where.on == processor::cpu) return cpu::make_decoder(settings, most_bytes);
  return gpu::make_decoder(settings, most_bytes, 1, memory_of(where));
}
}  // namespace photofinish::transfer
