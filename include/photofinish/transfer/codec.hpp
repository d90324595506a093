#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <stdexcept>
#include <string>

/// Compression of buffers into frames: independent chunks behind a table and a checksum.
namespace photofinish::transfer {
enum class algorithm : std::uint8_t { none, lz4, snappy, zstd, cascaded, ans };
const char* name(algorithm which);

/// The CPU has liblz4 and libzstd, on host memory. The GPU has nvCOMP, on device memory.
enum class processor { cpu, gpu };

/// Empty if this build has the algorithm there. Otherwise what to install or to ask for instead.
std::string why_unavailable(algorithm which, processor on);

inline constexpr std::size_t smallest_chunk_bytes = 512;
inline constexpr std::size_t largest_chunk_bytes = std::size_t{16} << 20;
inline constexpr std::size_t most_bytes_per_frame = std::size_t{1} << 30;

struct codec {
  algorithm kind = algorithm::none;
  std::size_t chunk_bytes = std::size_t{64} << 10;  // a multiple of 8

  int level = 1;  // Zstd on the CPU: -7 to 19

  // Cascaded:
  int element_bytes = 4;  // 1, 2, 4 or 8
  int rle_passes = 1;     // 0 to 4
  /// 0 to 4. With more than 1, nvCOMP 5.1 can silently return wrong bytes for a stretch of data
  /// that holds a single value.
  int delta_passes = 1;
  bool bitpack = true;
};

/// @throws std::invalid_argument naming the setting that is out of range.
void validate(const codec& settings);

struct placement {
  processor on = processor::cpu;  // for `gpu`, the device that is current at construction
  /// Where scratch and frames come from. Null means `new`, or `cudaMalloc`.
  std::pmr::memory_resource* memory = nullptr;
};

/// The most that `raw_bytes` can become. A chunk that does not shrink is stored as it is.
std::size_t frame_capacity(const codec& settings, std::size_t raw_bytes);

/// A frame was damaged, cut short, or made with other settings.
struct corrupt_frame : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Calls return when the work is done, and allocate nothing. An object serves one thread at a time.
/// Frames are aligned to 16 bytes. On a GPU, raw data is aligned to 8 and ready before the call.
class encoder {
 public:
  virtual ~encoder() = default;

  /// Gives the size of the frame, for which there must be `frame_capacity` bytes of room.
  virtual std::size_t encode(const void* raw, std::size_t raw_bytes, void* frame) = 0;
};

/// LZ4 and Zstd frames of either processor can be decoded on the other.
class decoder {
 public:
  virtual ~decoder() = default;

  /// The checksum is checked first, since some decoders trust their input. It tells accidents, not
  /// forgeries.
  /// @throws corrupt_frame
  virtual void decode(const void* frame, std::size_t frame_bytes, void* raw,
                      std::size_t raw_bytes) = 0;
};

/// For calls of up to `most_bytes` raw bytes.
/// @throws std::invalid_argument if the settings are out of range or the algorithm is unavailable.
std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes,
                                      placement where = {});
std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                      placement where = {});
}  // namespace photofinish::transfer
