#pragma once

#include <photofinish/transfer/codec.hpp>

/// What each processor provides. The settings have been validated.
namespace photofinish::transfer {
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
std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                      std::pmr::memory_resource& memory);
}  // namespace gpu

std::pmr::memory_resource& memory_of(placement where);
}  // namespace photofinish::transfer
