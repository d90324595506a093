#include "backends.hpp"
#include "frame.hpp"

#include <lz4.h>
#include <zstd.h>

#include <cstring>

namespace photofinish::transfer::cpu {
namespace {
class cpu_encoder final : public encoder {
 public:
  cpu_encoder(const codec& settings, std::size_t most_bytes)
      : m_settings(settings), m_most_bytes(most_bytes) {}

  std::size_t encode(const void* raw, std::size_t raw_bytes, void* target) override {
    frame::check_arguments(target, raw_bytes, m_most_bytes);
    const frame::layout cut(m_settings, raw_bytes);
    auto* const out = static_cast<char*>(target);
    std::size_t end = cut.table_end();
    std::memset(out, 0, end);
    for (std::size_t chunk = 0; chunk < cut.chunks; ++chunk) {
      const auto bytes = put_chunk(static_cast<const char*>(raw) + cut.start_of(chunk),
                                   cut.size_of(chunk), out + end);
      const frame::entry entry{static_cast<std::uint32_t>(end), static_cast<std::uint32_t>(bytes)};
      std::memcpy(out + sizeof(frame::header) + chunk * sizeof entry, &entry, sizeof entry);
      std::memset(out + end + bytes, 0, frame::padded(bytes) - bytes);
      end += frame::padded(bytes);
    }
    frame::header header{.raw_bytes = raw_bytes, .frame_bytes = end, .format = cut.format};
    std::memcpy(out, &header, sizeof header);
    header.checksum = frame::checksum(out, end, 1);
    std::memcpy(out, &header, sizeof header);
    return end;
  }

 private:
  std::size_t put_chunk(const char* raw, std::size_t bytes, char* out) const {
    // Given less room than the chunk takes raw, both libraries stop when it does not shrink.
    const std::size_t packed =
        m_settings.kind == algorithm::lz4
            ? LZ4_compress_default(raw, out, static_cast<int>(bytes), static_cast<int>(bytes - 1))
            : ZSTD_compressCCtx(m_zstd.get(), out, bytes - 1, raw, bytes, m_settings.level);
    if (packed != 0 && ZSTD_isError(packed) == 0) return packed;
    std::memcpy(out, raw, bytes);
    return bytes;
  }

  codec m_settings;
  std::size_t m_most_bytes;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> m_zstd{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class cpu_decoder final : public decoder {
 public:
  cpu_decoder(const codec& settings, std::size_t most_bytes)
      : m_settings(settings), m_most_bytes(most_bytes) {}

  void decode(const void* source, std::size_t frame_bytes, void* raw,
              std::size_t raw_bytes) override {
    frame::check_arguments(source, raw_bytes, m_most_bytes);
    const frame::layout cut(m_settings, raw_bytes);
    frame::check_size(cut, frame_bytes);
    const auto* const in = static_cast<const char*>(source);
    frame::header header{};
    std::memcpy(&header, in, sizeof header);
    frame::check_header(header, frame::checksum(in, frame_bytes, 1), cut, frame_bytes);
    for (std::size_t chunk = 0; chunk < cut.chunks; ++chunk) {
      frame::entry entry{};
      std::memcpy(&entry, in + sizeof header + chunk * sizeof entry, sizeof entry);
      if (!cut.is_sound(entry, chunk, frame_bytes) ||
          !get_chunk(in + entry.offset, entry.bytes, static_cast<char*>(raw) + cut.start_of(chunk),
                     cut.size_of(chunk))) {
        frame::fail_chunk();
      }
    }
  }

 private:
  bool get_chunk(const char* in, std::size_t packed, char* raw, std::size_t bytes) const {
    if (packed == bytes) {
      std::memcpy(raw, in, bytes);
      return true;
    }
    if (m_settings.kind == algorithm::zstd) {
      return ZSTD_decompressDCtx(m_zstd.get(), raw, bytes, in, packed) == bytes;
    }
    const auto size = static_cast<int>(bytes);
    return LZ4_decompress_safe(in, raw, static_cast<int>(packed), size) == size;
  }

  codec m_settings;
  std::size_t m_most_bytes;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_zstd{ZSTD_createDCtx(), ZSTD_freeDCtx};
};
}  // namespace

std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes) {
  return std::make_unique<cpu_encoder>(settings, most_bytes);
}

std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes) {
  return std::make_unique<cpu_decoder>(settings, most_bytes);
}
}  // namespace photofinish::transfer::cpu
