// Times photofinish-transfer's stages on a GPU, with its flags, beside their peer: one batched call
// of nvCOMP on all of a rank's data, with no frame, checksum or lanes. Then it paces the link to
// balance them, and times the pipeline. For each codec it prints the slowest rank's medians. On the
// CPU there is no peer.
#include "stats/estimators.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/wait.hpp"
#include "transfer/cli/flags.hpp"
#include "transfer/library/gpu/frame_kernels.hpp"
#include "transfer/library/gpu/nvcomp_calls.hpp"
#include "transfer/library/gpu/runtime.hpp"
#include "transfer/measure/candidates.hpp"
#include "transfer/measure/phase_runner.hpp"
#include "transfer/measure/station.hpp"

#include <cstdio>

namespace photofinish::transfer {
namespace {
class stage_bench {
 public:
  stage_bench(job& ranks, const request& asked, station& here)
      : m_ranks(&ranks), m_asked(&asked), m_here(&here) {}

  std::string bare_figures(const std::vector<codec>& codecs) const {
    m_ranks->set_activity("calling nvCOMP bare");
    const auto input = m_here->load->to_send(codecs).front();
    const frame::layout cut(input.with, input.bytes);
    const auto compress = gpu::nvcomp_compression(input.with, cut.coded_chunks);
    const auto decompress = gpu::nvcomp_decompression(input.with, cut.coded_chunks);
    auto& memory = *m_here->memory;
    const gpu::batch_arrays chunks(memory, cut.coded_chunks);
    const block<> slots(memory, cut.coded_chunks * compress.slot_bytes);
    const block<> scratch(memory, std::max(compress.scratch_bytes, decompress.scratch_bytes));
    auto* const output = m_here->load->to_receive(codecs).front().data;
    m_here->load->spoil_received();

    const auto time = [&](const gpu::nvcomp_call& call, const void* raw) {
      gpu::queue_cutting(cut, raw, slots.data(), compress.slot_bytes, chunks.view, nullptr);
      gpu::check(cudaStreamSynchronize(nullptr), "cutting the input");
      return medians(m_asked->warm_ups,
                     [&] {
                       m_ranks->barrier();
                       m_ranks->barrier();
                       const double start = now();
                       call.queue(chunks.view, cut.coded_chunks, scratch.data(), nullptr);
                       gpu::check(cudaStreamSynchronize(nullptr), "calling nvCOMP");
                       return run_times{{now() - start}};
                     })
          .seconds[0];
    };
    const double compressing = time(compress, input.data);
    const double decompressing = time(decompress, output);
    if (m_here->place->checksum(output, cut.coded_bytes) !=
        m_here->place->checksum(input.data, cut.coded_bytes)) {
      throw cannot_finish("the bare call did not round-trip");
    }
    return formatted("bare_compress={} bare_decompress={}", compressing, decompressing);
  }

  std::string own_figures(const std::vector<codec>& codecs) const {
    exchange moving(
        m_here->load->to_send(codecs), m_here->load->to_receive(codecs),
        {{m_here->place->on(), m_here->memory.get()}, m_asked->segment_bytes, m_asked->lanes});
    phase_runner runner(*m_ranks, *m_here->load, moving, moving);
    const auto stages = medians(m_asked->warm_ups, [&] {
      return runner.run(std::array{phase::compress, phase::send, phase::decompress}, m_here->link(),
                        1);
    });

    // One GPU both compresses and decompresses, so the link is to take as long as both.
    const auto wire_bytes = static_cast<double>(moving.sending_costs().front().wire_bytes);
    const double rate = wire_bytes / (stages[phase::compress] + stages[phase::decompress]);
    const auto link = paced(m_here->link(), rate);
    const auto balanced =
        medians(0, [&] { return runner.run(std::array{phase::send, phase::pipelined}, *link, 1); });
    if (!runner.failure().empty()) throw cannot_finish(runner.failure());
    return formatted(
        "raw_bytes={} wire_bytes={} compress={} decompress={} link_rate={} send={} pipelined={}",
        m_here->load->plan().total_bytes, wire_bytes, stages[phase::compress],
        stages[phase::decompress], rate, balanced[phase::send], balanced[phase::pipelined]);
  }

 private:
  run_times medians(std::size_t warm_ups, const std::function<run_times()>& run) const {
    for (std::size_t each = 0; each < warm_ups; ++each) run();
    std::vector<run_times> own(m_asked->runs);
    std::ranges::generate(own, run);
    const auto all = m_ranks->gather(own);
    run_times middle;
    for (std::size_t which = 0; which < middle.seconds.size(); ++which) {
      std::vector<double> slowest(own.size());
      for (const auto& rank : all) {
        for (std::size_t at = 0; at < own.size(); ++at) {
          slowest[at] = std::max(slowest[at], rank[at].seconds[which]);
        }
      }
      middle.seconds[which] = stats::median(slowest);
    }
    return middle;
  }

  job* m_ranks;
  const request* m_asked;
  station* m_here;
};

void measure(job& ranks, request asked) {
  if (asked.synthetic_kinds.empty()) throw bad_input("this takes only --synthetic data");
  asked.packing = packing_mode::table;
  const auto chosen = choose_processor(ranks, asked);
  station here(ranks, asked, chosen);
  const auto say = [&](const std::string& line) {
    if (ranks.rank() == 0) std::puts(line.c_str());
  };
  const auto first = describe_job(ranks, asked, chosen, here).ranks.front();
  say(formatted("{} ranks, {}, {}, {}, {}", ranks.size(), first.gpu ? first.gpu->name : "CPU",
                first.library, first.route, first.source));
  const stage_bench bench(ranks, asked, here);
  for (const auto& tried : candidates_for(asked, chosen.on(), chosen.why_no_gpu)) {
    const auto codecs = codecs_for(asked, tried, here.load->plan());
    const auto bare = chosen.gpu ? bench.bare_figures(codecs) : "";
    say(formatted("{} {} {}", name(tried.kind), bare, bench.own_figures(codecs)));
  }
}
}  // namespace
}  // namespace photofinish::transfer

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): bad flags end it
  using namespace photofinish::transfer;
  const auto asked = parse_command_line(argc, argv).asked;
  auto ranks = start_job(asked);
  try {
    measure(ranks, asked);
  } catch (const std::exception& error) {
    ranks.abort(error);
  }
}
