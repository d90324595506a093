#pragma once

#include <photofinish/transfer/codec.hpp>

#include <span>

/// What each processor provides. The settings have been validated.
namespace photofinish::transfer {
struct decoding_order {
  const void* frame;
  std::size_t frame_bytes;
  void* raw;
  std::size_t raw_bytes;
};

/// Takes several frames in one call of its codec. If any is corrupt, none need be decoded.
class joint_decoder : public decoder {
 public:
  virtual void decode_together(std::span<const decoding_order> orders) = 0;

  void decode(const void* frame, std::size_t frame_bytes, void* raw, std::size_t raw_bytes) final {
    const decoding_order order{frame, frame_bytes, raw, raw_bytes};
    decode_together({&order, 1});
  }
};

namespace cpu {
std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes);
std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes);
}  // namespace cpu

namespace gpu {
/// Empty in a build with nvCOMP.
std::string why_absent();

/// cudaMalloc and cudaFree.
std::pmr::memory_resource& plain_memory();

std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes,
                                      std::pmr::memory_resource& memory);
std::unique_ptr<joint_decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                            std::size_t most_frames,
                                            std::pmr::memory_resource& memory);
}  // namespace gpu

std::pmr::memory_resource& memory_of(placement where);
}  // namespace photofinish::transfer
