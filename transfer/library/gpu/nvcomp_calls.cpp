#include "nvcomp_calls.hpp"

#include <nvcomp/ans.h>
#include <nvcomp/cascaded.h>
#include <nvcomp/lz4.h>
#include <nvcomp/snappy.h>
#include <nvcomp/zstd.h>

namespace photofinish::transfer::gpu {
namespace {
static_assert(sizeof(nvcompStatus_t) == sizeof(int) && nvcompSuccess == 0);

void check_nvcomp(nvcompStatus_t status, const codec& settings, const char* doing) {
  if (status == nvcompSuccess) return;
  throw std::runtime_error(std::string("nvCOMP's ") + name(settings.kind) + " failed while " +
                           doing + ", with status " + std::to_string(status));
}

nvcompStatus_t* statuses_of(const batch& chunks) {
  return reinterpret_cast<nvcompStatus_t*>(chunks.statuses);
}

nvcomp_call compression(const codec& settings, std::size_t most_chunks, auto options,
                        auto scratch_size, auto slot_size, auto compress) {
  const auto chunk_bytes = settings.chunk_bytes;
  std::size_t scratch_bytes = 0;
  std::size_t slot_bytes = 0;
  check_nvcomp(
      scratch_size(most_chunks, chunk_bytes, options, &scratch_bytes, most_chunks * chunk_bytes),
      settings, "sizing its scratch");
  check_nvcomp(slot_size(chunk_bytes, options, &slot_bytes), settings, "sizing its output");
  return {scratch_bytes, rounded_up(slot_bytes, block_alignment),
          [=](const batch& chunks, std::size_t count, void* scratch, cudaStream_t stream) {
            check_nvcomp(
                compress(chunks.raw, chunks.raw_bytes, chunk_bytes, count, scratch, scratch_bytes,
                         chunks.packed, chunks.packed_bytes, options, statuses_of(chunks), stream),
                settings, "compressing");
          }};
}

nvcomp_call decompression(const codec& settings, std::size_t most_chunks, auto options,
                          auto scratch_size, auto decompress) {
  // Blackwell's hardware decoder takes only specially allocated memory.
  options.backend = NVCOMP_DECOMPRESS_BACKEND_CUDA;
  std::size_t scratch_bytes = 0;
  check_nvcomp(scratch_size(most_chunks, settings.chunk_bytes, options, &scratch_bytes,
                            most_chunks * settings.chunk_bytes),
               settings, "sizing its scratch");
  return {scratch_bytes, 0,
          [=](const batch& chunks, std::size_t count, void* scratch, cudaStream_t stream) {
            check_nvcomp(decompress(chunks.packed, chunks.packed_bytes, chunks.raw_bytes,
                                    chunks.decoded_bytes, count, scratch, scratch_bytes, chunks.raw,
                                    options, statuses_of(chunks), stream),
                         settings, "decompressing");
          }};
}

nvcompBatchedCascadedCompressOpts_t cascaded_options(const codec& settings) {
  auto options = nvcompBatchedCascadedCompressDefaultOpts;
  if (settings.element_bytes == 1) options.type = NVCOMP_TYPE_CHAR;
  if (settings.element_bytes == 2) options.type = NVCOMP_TYPE_SHORT;
  if (settings.element_bytes == 4) options.type = NVCOMP_TYPE_INT;
  if (settings.element_bytes == 8) options.type = NVCOMP_TYPE_LONGLONG;
  options.num_RLEs = settings.rle_passes;
  options.num_deltas = settings.delta_passes;
  options.use_bp = settings.bitpack ? 1 : 0;
  return options;
}
}  // namespace

#define PHOTOFINISH_COMPRESSION(Codec, options)                                          \
  compression(settings, chunks, options, nvcompBatched##Codec##CompressGetTempSizeAsync, \
              nvcompBatched##Codec##CompressGetMaxOutputChunkSize,                       \
              nvcompBatched##Codec##CompressAsync)

nvcomp_call nvcomp_compression(const codec& settings, std::size_t chunks) {
  switch (settings.kind) {
    case algorithm::lz4:
      return PHOTOFINISH_COMPRESSION(LZ4, nvcompBatchedLZ4CompressDefaultOpts);
    case algorithm::snappy:
      return PHOTOFINISH_COMPRESSION(Snappy, nvcompBatchedSnappyCompressDefaultOpts);
    case algorithm::zstd:
      return PHOTOFINISH_COMPRESSION(Zstd, nvcompBatchedZstdCompressDefaultOpts);
    case algorithm::cascaded:
      return PHOTOFINISH_COMPRESSION(Cascaded, cascaded_options(settings));
    default:
      return PHOTOFINISH_COMPRESSION(ANS, nvcompBatchedANSCompressDefaultOpts);
  }
}

#define PHOTOFINISH_DECOMPRESSION(Codec)                                       \
  decompression(settings, chunks, nvcompBatched##Codec##DecompressDefaultOpts, \
                nvcompBatched##Codec##DecompressGetTempSizeAsync,              \
                nvcompBatched##Codec##DecompressAsync)

nvcomp_call nvcomp_decompression(const codec& settings, std::size_t chunks) {
  switch (settings.kind) {
    case algorithm::lz4:
      return PHOTOFINISH_DECOMPRESSION(LZ4);
    case algorithm::snappy:
      return PHOTOFINISH_DECOMPRESSION(Snappy);
    case algorithm::zstd:
      return PHOTOFINISH_DECOMPRESSION(Zstd);
    case algorithm::cascaded:
      return PHOTOFINISH_DECOMPRESSION(Cascaded);
    default:
      return PHOTOFINISH_DECOMPRESSION(ANS);
  }
}

batch_arrays::batch_arrays(std::pmr::memory_resource& memory, std::size_t chunks)
    : pointers(memory, 2 * chunks),
      sizes(memory, 3 * chunks),
      statuses(memory, chunks),
      view{.raw = pointers.data(),
           .raw_bytes = sizes.data(),
           .packed = pointers.data() + chunks,
           .packed_bytes = sizes.data() + chunks,
           .decoded_bytes = sizes.data() + 2 * chunks,
           .statuses = statuses.data()} {}
}  // namespace photofinish::transfer::gpu
