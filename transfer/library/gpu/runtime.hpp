#pragma once

#include "transfer/library/block.hpp"

#include <cuda_runtime_api.h>

#include <memory>

namespace photofinish::transfer::gpu {
/// @throws std::runtime_error. `doing` completes "while ...".
void check(cudaError_t error, const char* doing);

int current_device();

/// Compressing feeds the link, which cannot make up for a pause. And a small kernel that frees a
/// lane should not queue behind the other lanes' large ones.
enum class urgency { decompressing, compressing, framing };

using stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
stream make_stream(urgency level);

using event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
event make_event();

using pinned_memory = std::unique_ptr<void, decltype(&cudaFreeHost)>;
pinned_memory allocate_pinned(std::size_t bytes);

void* allocate_on_device(std::size_t bytes);

class device_memory final : public own_memory {
  void* do_allocate(std::size_t bytes, std::size_t) override { return allocate_on_device(bytes); }
  void do_deallocate(void* data, std::size_t, std::size_t) override { cudaFree(data); }
};
}  // namespace photofinish::transfer::gpu
