#include "frame_kernels.hpp"
#include "runtime.hpp"

#include <algorithm>

namespace photofinish::transfer::gpu {
namespace {
using frame::word;

constexpr unsigned threads = 256;
constexpr unsigned loads_in_flight = 8;  // by each thread, to cover the memory's latency
constexpr std::size_t tile_words = std::size_t{threads} * loads_in_flight;

unsigned blocks_for(std::size_t items, std::size_t per_block) {
  return items == 0 ? 1 : static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// Framing mostly waits for memory, and the other lanes' codecs mostly compute. One looping block
/// on each multiprocessor leaves them the rest of it, where a full grid would push them out.
unsigned few_blocks_for(std::size_t items, std::size_t per_block) {
  int processors = 0;
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, current_device()),
        "describing the GPU");
  return std::min(blocks_for(items, per_block), static_cast<unsigned>(processors));
}

__device__ std::size_t thread_in_grid() { return std::size_t{blockIdx.x} * threads + threadIdx.x; }

/// Bytes past the end are zeros, and are not read.
__device__ word word_at(const void* data, std::size_t bytes, std::size_t position) {
  if ((position + 1) * sizeof(word) <= bytes) return static_cast<const word*>(data)[position];
  word value = 0;
  for (std::size_t at = position * sizeof(word); at < bytes; ++at) {
    value |= word{static_cast<const unsigned char*>(data)[at]} << (at % sizeof(word) * 8);
  }
  return value;
}

/// Has the block call `visit(position, value)` for one tile of words, as far as word `end`.
template <typename Visit>
__device__ void visit_tile(const void* data, std::size_t bytes, std::size_t first, std::size_t end,
                           Visit visit) {
  const std::size_t whole_words = bytes / sizeof(word);
  const auto in_tile =
      static_cast<unsigned>(whole_words > first ? min(whole_words - first, tile_words) : 0);
  const word* const mine = static_cast<const word*>(data) + first + threadIdx.x;
  word values[loads_in_flight];
#pragma unroll
  for (unsigned load = 0; load < loads_in_flight; ++load) {
    values[load] = threadIdx.x + load * threads < in_tile ? mine[std::size_t{load} * threads] : 0;
  }
#pragma unroll
  for (unsigned load = 0; load < loads_in_flight; ++load) {
    if (threadIdx.x + load * threads < in_tile) {
      visit(first + threadIdx.x + std::size_t{load} * threads, values[load]);
    }
  }
  const auto ragged = whole_words + threadIdx.x;
  if (ragged < end && ragged >= first && ragged < first + tile_words) {
    visit(ragged, word_at(data, bytes, ragged));
  }
}

/// Every thread of the block calls it, once.
__device__ void add_to_checksum(word sum, tally* totals) {
  __shared__ word of_warp[threads / 32];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < threads / 32; ++warp) sum += of_warp[warp];
  atomicAdd(&totals->checksum, sum);
}

__device__ void add_words_to_checksum(const void* data, std::size_t bytes, tally* totals) {
  const auto words = (bytes + 7) / 8;
  word sum = 0;
  for (auto first = blockIdx.x * tile_words; first < words; first += gridDim.x * tile_words) {
    visit_tile(data, bytes, first, words, [&](std::size_t position, word value) {
      sum += frame::checksum_term(value, position);
    });
  }
  add_to_checksum(sum, totals);
}

__device__ frame::entry entry_of(const void* source, std::size_t chunk) {
  return static_cast<const frame::entry*>(source)[frame::header_words + chunk];
}

__global__ void cut_into_chunks(frame::layout cut, char* raw, char* slots, std::size_t slot_bytes,
                                batch chunks) {
  const auto chunk = thread_in_grid();
  if (chunk >= cut.coded_chunks) return;
  chunks.raw[chunk] = raw + cut.start_of(chunk);
  chunks.raw_bytes[chunk] = cut.size_of(chunk);
  chunks.packed[chunk] = slots + chunk * slot_bytes;
  chunks.statuses[chunk] = 0;
}

/// By a whole block. Chunks claim their places as they come, which saves a prefix sum. Gives this
/// thread's part of the checksum.
__device__ word gather_chunk(const frame::layout& cut, std::size_t chunk, const char* raw,
                             const batch& chunks, word* target, tally* totals) {
  const void* source = raw + cut.start_of(chunk);
  std::size_t bytes = cut.size_of(chunk);
  const bool is_coded = chunk < cut.coded_chunks;
  if (is_coded && chunks.packed_bytes[chunk] < bytes) {
    source = chunks.packed[chunk];
    bytes = chunks.packed_bytes[chunk];
  }

  __shared__ std::size_t offset;
  word sum = 0;
  if (threadIdx.x == 0) {
    if (is_coded && (chunks.statuses[chunk] != 0 || bytes == 0)) atomicAdd(&totals->failures, 1);
    offset = cut.table_end() +
             atomicAdd(&totals->payload_bytes, static_cast<unsigned>(frame::padded(bytes)));
    const word entry = offset | bytes << 32;
    target[frame::header_words + chunk] = entry;
    sum = frame::checksum_term(entry, frame::header_words + chunk);
  }
  __syncthreads();
  const auto start = offset / sizeof(word);
  __syncthreads();  // before the next chunk's offset

  const auto words = frame::padded(bytes) / sizeof(word);
  for (std::size_t first = 0; first < words; first += tile_words) {
    visit_tile(source, bytes, first, words, [&](std::size_t position, word value) {
      target[start + position] = value;
      sum += frame::checksum_term(value, start + position);
    });
  }
  return sum;
}

__global__ void __launch_bounds__(threads)
    gather_chunks(frame::layout cut, const char* raw, batch chunks, word* target, tally* totals) {
  word sum = 0;
  for (std::size_t chunk = blockIdx.x; chunk < cut.chunks; chunk += gridDim.x) {
    sum += gather_chunk(cut, chunk, raw, chunks, target, totals);
  }
  add_to_checksum(sum, totals);
}

__global__ void write_header(frame::layout cut, word* target, tally* totals) {
  word sum = totals->checksum;
  const auto put = [&](std::size_t position, word value) {
    target[position] = value;
    sum += frame::checksum_term(value, position);
  };
  put(1, cut.raw_bytes);
  put(2, cut.table_end() + totals->payload_bytes);
  put(3, cut.format);
  if (cut.chunks % 2 == 1) put(frame::header_words + cut.chunks, 0);
  target[0] = sum;
  totals->header = {target[0], target[1], target[2], target[3]};
}

__global__ void __launch_bounds__(threads)
    inspect_frame(frame::layout cut, char* source, std::size_t frame_bytes, char* raw, batch chunks,
                  unsigned* listed, tally* totals) {
  if (thread_in_grid() == 0) {
    totals->header = *reinterpret_cast<const frame::header*>(source);
    // The sum below takes in the checksum itself.
    atomicAdd(&totals->checksum, -frame::checksum_term(totals->header.checksum, 0));
  }
  for (auto chunk = thread_in_grid(); chunk < cut.chunks;
       chunk += std::size_t{gridDim.x} * threads) {
    const auto entry = entry_of(source, chunk);
    if (!cut.is_sound(entry, chunk, frame_bytes)) {
      atomicAdd(&totals->failures, 1);
    } else if (entry.bytes < cut.size_of(chunk)) {
      const auto item = atomicAdd(listed, 1);
      chunks.packed[item] = source + entry.offset;
      chunks.packed_bytes[item] = entry.bytes;
      chunks.raw[item] = raw + cut.start_of(chunk);
      chunks.raw_bytes[item] = cut.size_of(chunk);
    }
  }
  add_words_to_checksum(source, frame_bytes, totals);
}

__global__ void count_failures(batch chunks, std::size_t count, tally* totals) {
  const auto item = thread_in_grid();
  if (item >= count) return;
  if (chunks.statuses[item] != 0 || chunks.decoded_bytes[item] != chunks.raw_bytes[item]) {
    atomicAdd(&totals->failures, 1);
  }
}

/// A block for each chunk.
__global__ void __launch_bounds__(threads)
    copy_stored_chunks(frame::layout cut, const char* source, char* raw) {
  const std::size_t chunk = blockIdx.x;
  const auto entry = entry_of(source, chunk);
  if (entry.bytes < cut.size_of(chunk)) return;
  const char* const from = source + entry.offset;
  char* const to = raw + cut.start_of(chunk);
  const std::size_t words = entry.bytes / sizeof(word);
  for (std::size_t first = 0; first < words; first += tile_words) {
    visit_tile(from, entry.bytes, first, words, [&](std::size_t position, word value) {
      reinterpret_cast<word*>(to)[position] = value;
    });
  }
  if (const auto at = words * sizeof(word) + threadIdx.x; at < entry.bytes) to[at] = from[at];
}

__global__ void __launch_bounds__(threads)
    sum_words(const void* data, std::size_t bytes, tally* totals) {
  add_words_to_checksum(data, bytes, totals);
}

/// A batch has one type for both directions, so nothing in it is const.
char* as_bytes(const void* data) { return static_cast<char*>(const_cast<void*>(data)); }

void check_launch() { check(cudaGetLastError(), "launching a kernel"); }
}  // namespace

void queue_cutting(const frame::layout& cut, const void* raw, void* slots, std::size_t slot_bytes,
                   const batch& chunks, cudaStream_t stream) {
  cut_into_chunks<<<blocks_for(cut.coded_chunks, threads), threads, 0, stream>>>(
      cut, as_bytes(raw), as_bytes(slots), slot_bytes, chunks);
  check_launch();
}

void queue_framing(const frame::layout& cut, const void* raw, const batch& chunks, void* target,
                   tally* totals, cudaStream_t stream) {
  auto* const words = static_cast<word*>(target);
  gather_chunks<<<few_blocks_for(cut.chunks, 1), threads, 0, stream>>>(cut, as_bytes(raw), chunks,
                                                                       words, totals);
  write_header<<<1, 1, 0, stream>>>(cut, words, totals);
  check_launch();
}

void queue_inspection(const frame::layout& cut, const void* source, std::size_t frame_bytes,
                      void* raw, const batch& chunks, unsigned* listed, tally* totals,
                      cudaStream_t stream) {
  inspect_frame<<<few_blocks_for(frame_bytes, tile_words * sizeof(word)), threads, 0, stream>>>(
      cut, as_bytes(source), frame_bytes, as_bytes(raw), chunks, listed, totals);
  check_launch();
}

void queue_stored_copies(const frame::layout& cut, const void* source, void* raw,
                         cudaStream_t stream) {
  copy_stored_chunks<<<cut.chunks, threads, 0, stream>>>(cut, as_bytes(source), as_bytes(raw));
  check_launch();
}

void queue_failure_count(const batch& chunks, std::size_t count, tally* totals,
                         cudaStream_t stream) {
  count_failures<<<blocks_for(count, threads), threads, 0, stream>>>(chunks, count, totals);
  check_launch();
}

void queue_checksum(const void* data, std::size_t bytes, tally* totals, cudaStream_t stream) {
  sum_words<<<blocks_for(bytes, tile_words * sizeof(word)), threads, 0, stream>>>(data, bytes,
                                                                                  totals);
  check_launch();
}
}  // namespace photofinish::transfer::gpu
