// The peer of photofinish-transfer's codecs: one batched call of nvCOMP on all of a rank's data,
// with no frame, checksum or lanes. It takes the same flags. For each codec it prints the chunk
// size and the median seconds that the slowest rank took to compress, and to decompress.
#include "stats/estimators.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/wait.hpp"
#include "transfer/cli/flags.hpp"
#include "transfer/library/gpu/frame_kernels.hpp"
#include "transfer/library/gpu/nvcomp_calls.hpp"
#include "transfer/library/gpu/runtime.hpp"
#include "transfer/measure/candidates.hpp"
#include "transfer/measure/station.hpp"

#include <cstdio>

namespace photofinish::transfer {
namespace {
double median_seconds(job& ranks, const request& asked, const std::function<void()>& queue) {
  std::vector<double> slowest;
  for (std::size_t run = 0; run < asked.warm_ups + asked.runs; ++run) {
    ranks.barrier();
    ranks.barrier();
    const double start = now();
    queue();
    gpu::check(cudaStreamSynchronize(nullptr), "calling nvCOMP");
    const auto all = ranks.gather(std::vector{now() - start});
    if (run >= asked.warm_ups) slowest.push_back(std::ranges::max(all).front());
  }
  return stats::median(slowest);
}

void measure(job& ranks, const request& asked, station& here, const candidate& tried) {
  const auto input = here.load->to_send(codecs_for(asked, tried, here.load->plan())).front();
  const frame::layout cut(input.with, input.bytes);
  const auto compress = gpu::nvcomp_compression(input.with, cut.coded_chunks);
  const auto decompress = gpu::nvcomp_decompression(input.with, cut.coded_chunks);
  auto& memory = *here.memory;
  const gpu::batch_arrays chunks(memory, cut.coded_chunks);
  const block<> slots(memory, cut.coded_chunks * compress.slot_bytes);
  const block<> scratch(memory, std::max(compress.scratch_bytes, decompress.scratch_bytes));
  const block<> output(memory, input.bytes);
  here.place->fill(output.data(), input.bytes, 0);

  const auto time = [&](const gpu::nvcomp_call& call, const void* raw) {
    gpu::queue_cutting(cut, raw, slots.data(), compress.slot_bytes, chunks.view, nullptr);
    gpu::check(cudaStreamSynchronize(nullptr), "cutting the input");
    return median_seconds(
        ranks, asked, [&] { call.queue(chunks.view, cut.coded_chunks, scratch.data(), nullptr); });
  };
  const double compressing = time(compress, input.data);
  const double decompressing = time(decompress, output.data());
  if (here.place->checksum(output.data(), cut.coded_bytes) !=
      here.place->checksum(input.data, cut.coded_bytes)) {
    throw cannot_finish(formatted("{} did not round-trip", name(tried.kind)));
  }
  if (ranks.rank() > 0) return;
  std::printf("%s %zu %.9f %.9f\n", name(tried.kind), tried.chunk_bytes, compressing,
              decompressing);
}
}  // namespace
}  // namespace photofinish::transfer

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): MPI's own failure ends it
  using namespace photofinish::transfer;
  job ranks(request{}.timeout);
  try {
    auto asked = parse_command_line(argc, argv).asked;
    asked.device = processor::gpu;
    asked.packing = packing_mode::table;
    station here(ranks, asked, choose_processor(ranks, asked));
    for (const auto& tried : candidates_for(asked, processor::gpu, "")) {
      measure(ranks, asked, here, tried);
    }
  } catch (const std::exception& error) {
    ranks.abort(error);
  }
}
