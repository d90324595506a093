#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace photofinish::transfer::gpu {
/// @throws std::runtime_error. `doing` completes "while ...".
void check(cudaError_t error, const char* doing);

int current_device();

/// A small kernel that frees a lane should not queue behind the other lanes' large ones.
enum class urgency { compressing, decompressing, framing };

using stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
stream make_stream(urgency level);

using event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
event make_event();

using pinned_memory = std::unique_ptr<void, decltype(&cudaFreeHost)>;
pinned_memory allocate_pinned(std::size_t bytes);

void* allocate_on_device(std::size_t bytes);
}  // namespace photofinish::transfer::gpu
