#pragma once

#include "batch.hpp"
#include "transfer/library/block.hpp"

#include <photofinish/transfer/codec.hpp>

#include <cuda_runtime_api.h>

#include <functional>

/// nvCOMP's batched C API, whose names and options differ by codec, behind one signature.
namespace photofinish::transfer::gpu {
struct nvcomp_call {
  std::size_t scratch_bytes;
  std::size_t slot_bytes;  // the room that one compressed chunk needs
  std::function<void(const batch&, std::size_t chunks, void* scratch, cudaStream_t)> queue;
};

/// For up to `chunks` at a time, on the current device.
nvcomp_call nvcomp_compression(const codec& settings, std::size_t chunks);
nvcomp_call nvcomp_decompression(const codec& settings, std::size_t chunks);

/// Owns a batch's arrays.
struct batch_arrays {
  batch_arrays(std::pmr::memory_resource& memory, std::size_t chunks);

  block<void*> pointers;
  block<std::size_t> sizes;
  block<int> statuses;
  batch view;
};
}  // namespace photofinish::transfer::gpu
