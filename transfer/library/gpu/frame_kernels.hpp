#pragma once

#include "batch.hpp"
#include "transfer/library/frame.hpp"

#include <cuda_runtime_api.h>

/// Between nvCOMP's separate chunks and a frame. Each call queues its work and does not wait.
namespace photofinish::transfer::gpu {
/// What the kernels add up for the host. It starts as zeros.
struct tally {
  frame::header header;
  unsigned long long checksum;
  unsigned int payload_bytes;
  unsigned int packed_chunks;
  unsigned int failures;
};

/// Points the batch at the chunks of `raw`, and at a slot for each.
void queue_cutting(const frame::layout& cut, const void* raw, void* slots, std::size_t slot_bytes,
                   const batch& chunks, cudaStream_t stream);

/// Gathers the compressed chunks into a whole frame, whose header is also left in `totals`.
void queue_framing(const frame::layout& cut, const void* raw, const batch& chunks, void* target,
                   tally* totals, cudaStream_t stream);

/// Takes a frame's header and checksum, and adds to the batch the chunks that are not stored. The
/// batch may hold other frames' too, so `listed` counts them all.
void queue_inspection(const frame::layout& cut, const void* source, std::size_t frame_bytes,
                      void* raw, const batch& chunks, unsigned* listed, tally* totals,
                      cudaStream_t stream);

void queue_stored_copies(const frame::layout& cut, const void* source, void* raw,
                         cudaStream_t stream);

/// Counts those of the first `count` chunks that nvCOMP failed to decompress.
void queue_failure_count(const batch& chunks, std::size_t count, tally* totals,
                         cudaStream_t stream);

/// `frame::checksum` of device memory.
void queue_checksum(const void* data, std::size_t bytes, tally* totals, cudaStream_t stream);
}  // namespace photofinish::transfer::gpu
