#include "frame_kernels.hpp"
#include "runtime.hpp"

namespace photofinish::transfer::gpu {
namespace {
using frame::word;

constexpr unsigned threads = 256;
constexpr unsigned loads_in_flight = 8;  // by each thread, to cover the memory's latency
constexpr std::size_t tile_words = std::size_t{threads} * loads_in_flight;

unsigned blocks_for(std::size_t items, std::size_t per_block) {
  return items == 0 ? 1 : static_cast<unsigned>((items + per_block - 1) / per_block);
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
  const std::size_t mine = first + threadIdx.x;
  const std::size_t whole_words = bytes / sizeof(word);
  word values[loads_in_flight];
#pragma unroll
  for (std::size_t load = 0; load < loads_in_flight; ++load) {
    const auto position = mine + load * threads;
    values[load] = position < whole_words ? static_cast<const word*>(data)[position] : 0;
  }
#pragma unroll
  for (std::size_t load = 0; load < loads_in_flight; ++load) {
    const auto position = mine + load * threads;
    if (position < whole_words) visit(position, values[load]);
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

/// A tile for each block.
__device__ void add_tile_to_checksum(const void* data, std::size_t bytes, std::size_t first_word,
                                     tally* totals) {
  word sum = 0;
  visit_tile(data, bytes, blockIdx.x * tile_words, (bytes + 7) / 8,
             [&](std::size_t position, word value) {
               if (position >= first_word) sum += frame::checksum_term(value, position);
             });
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

/// A block for each chunk. They claim their places as they come, which saves a prefix sum.
__global__ void __launch_bounds__(threads)
    gather_chunks(frame::layout cut, const char* raw, batch chunks, word* target, tally* totals) {
  const std::size_t chunk = blockIdx.x;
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
  const auto words = frame::padded(bytes) / sizeof(word);
  for (std::size_t first = 0; first < words; first += tile_words) {
    visit_tile(source, bytes, first, words, [&](std::size_t position, word value) {
      target[start + position] = value;
      sum += frame::checksum_term(value, start + position);
    });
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
                  tally* totals) {
  if (thread_in_grid() == 0) totals->header = *reinterpret_cast<const frame::header*>(source);
  for (auto chunk = thread_in_grid(); chunk < cut.chunks;
       chunk += std::size_t{gridDim.x} * threads) {
    const auto entry = entry_of(source, chunk);
    if (!cut.is_sound(entry, chunk, frame_bytes)) {
      atomicAdd(&totals->failures, 1);
    } else if (entry.bytes < cut.size_of(chunk)) {
      const auto item = atomicAdd(&totals->packed_chunks, 1);
      chunks.packed[item] = source + entry.offset;
      chunks.packed_bytes[item] = entry.bytes;
      chunks.raw[item] = raw + cut.start_of(chunk);
      chunks.raw_bytes[item] = cut.size_of(chunk);
    }
  }
  add_tile_to_checksum(source, frame_bytes, 1, totals);
}

/// A block for each chunk.
__global__ void __launch_bounds__(threads)
    complete_chunks(frame::layout cut, const char* source, char* raw, batch chunks, tally* totals) {
  const std::size_t chunk = blockIdx.x;
  if (threadIdx.x == 0 && chunk < totals->packed_chunks &&
      (chunks.statuses[chunk] != 0 || chunks.decoded_bytes[chunk] != chunks.raw_bytes[chunk])) {
    atomicAdd(&totals->failures, 1);
  }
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
  add_tile_to_checksum(data, bytes, 0, totals);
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
  if (cut.chunks > 0) {
    gather_chunks<<<cut.chunks, threads, 0, stream>>>(cut, as_bytes(raw), chunks, words, totals);
  }
  write_header<<<1, 1, 0, stream>>>(cut, words, totals);
  check_launch();
}

void queue_inspection(const frame::layout& cut, const void* source, std::size_t frame_bytes,
                      void* raw, const batch& chunks, tally* totals, cudaStream_t stream) {
  inspect_frame<<<blocks_for(frame_bytes, tile_words * sizeof(word)), threads, 0, stream>>>(
      cut, as_bytes(source), frame_bytes, as_bytes(raw), chunks, totals);
  check_launch();
}

void queue_completion(const frame::layout& cut, const void* source, void* raw, const batch& chunks,
                      tally* totals, cudaStream_t stream) {
  if (cut.chunks == 0) return;
  complete_chunks<<<cut.chunks, threads, 0, stream>>>(cut, as_bytes(source), as_bytes(raw), chunks,
                                                      totals);
  check_launch();
}

void queue_checksum(const void* data, std::size_t bytes, tally* totals, cudaStream_t stream) {
  sum_words<<<blocks_for(bytes, tile_words * sizeof(word)), threads, 0, stream>>>(data, bytes,
                                                                                  totals);
  check_launch();
}
}  // namespace photofinish::transfer::gpu
