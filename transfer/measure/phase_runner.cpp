#include "transfer/measure/phase_runner.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"

namespace photofinish::transfer {
namespace {
const char* activity_of(phase which) {
  return std::array{"packing",
                    "sending raw",
                    "compressing",
                    "sending",
                    "decompressing",
                    "overlapping the codecs",
                    "running the pipeline"}
      .at(static_cast<std::size_t>(which));
}
}  // namespace

run_times phase_runner::run(std::span<const phase> phases, channel& link, std::size_t exchanges) {
  run_times times;
  for (std::size_t pass = 0; pass < exchanges; ++pass) {
    for (const auto which : phases) {
      times[which] += time(which, link) / static_cast<double>(exchanges);
      if (which == phase::compress) m_timelines.push_back(m_compressed->sending_timeline());
    }
  }
  times.sum_serial();
  for (const auto& failure : m_ranks->gather(m_failure)) {
    if (failure.empty()) continue;
    m_failure = failure;
    break;
  }
  return times;
}

double phase_runner::time(phase which, channel& link) {
  // A column that goes uncompressed has arrived after `send`, and the others after `decompress`.
  const bool is_whole = which == phase::raw || which == phase::pipelined;
  m_ranks->set_activity(activity_of(which));
  if (is_whole || which == phase::send) m_cargo->spoil_received();
  // Ranks doze in a long wait, and leave it at different times. A second one is short.
  m_ranks->barrier();
  m_ranks->barrier();
  const double start = now();
  try {
    perform(which, link);
  } catch (const corrupt_frame& error) {
    note_failure(which, error.what());
  } catch (const peer_lost& error) {
    throw cannot_finish(formatted(
        "timed out after {} waiting for rank {} ({}); it is lost, or needs a longer --timeout",
        format_duration(m_ranks->timeout()),
        error.was_receiving ? m_ranks->previous() : m_ranks->next(), error.what()));
  }
  const double seconds = now() - start;
  // Verifying must not slow a rank that is still timed, and may share our GPU or cores.
  m_ranks->barrier();
  if (is_whole || which == phase::decompress) note_failure(which, m_cargo->find_mismatch());
  return seconds;
}

void phase_runner::perform(phase which, channel& link) {
  if (which == phase::pack) m_cargo->pack();
  if (which == phase::raw) m_raw->run(link, m_ranks->timeout());
  if (which == phase::compress) m_compressed->compress();
  if (which == phase::send) m_compressed->transfer(link, m_ranks->timeout());
  if (which == phase::decompress) m_compressed->decompress();
  if (which == phase::overlap) m_compressed->compress_and_decompress();
  if (which == phase::pipelined) m_compressed->run(link, m_ranks->timeout());
}

void phase_runner::note_failure(phase which, const std::string& what) {
  if (!m_failure.empty() || what.empty()) return;
  m_failure = formatted("on rank {}, while {}, {}", m_ranks->rank(), activity_of(which), what);
}
}  // namespace photofinish::transfer
