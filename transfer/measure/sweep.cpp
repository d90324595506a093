#include "transfer/measure/sweep.hpp"

#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/units.hpp"
#include "transfer/measure/candidates.hpp"
#include "transfer/measure/crossing.hpp"
#include "transfer/measure/phase_runner.hpp"
#include "transfer/report/phrases.hpp"

namespace photofinish::transfer {
namespace {
constexpr std::array every_phase{phase::pack,       phase::raw,     phase::compress, phase::send,
                                 phase::decompress, phase::overlap, phase::pipelined};

/// Lanes run at once, so a buffer's part in a phase's time is its share of theirs.
std::vector<double> shares_of(double seconds, const std::vector<buffer_cost>& costs) {
  double total = 0;
  for (const auto& cost : costs) total += cost.lane_seconds;
  std::vector<double> shares(costs.size());
  for (std::size_t at = 0; at < costs.size() && total > 0; ++at) {
    shares[at] = seconds * costs[at].lane_seconds / total;
  }
  return shares;
}

class sweeper {
 public:
  sweeper(job& ranks, const request& asked, station& here, findings& found)
      : m_ranks(&ranks), m_asked(&asked), m_here(&here), m_found(&found) {
    for (const auto& buffer : here.load->plan().buffers) {
      m_options.push_back({{.wire_bytes = static_cast<double>(buffer.bytes)}});
    }
    m_raw = make_exchange(m_ranks->gather(std::vector<codec>(m_options.size())));
  }

  void measure(const candidate& tried) {
    m_here->memory->begin(describe(tried));
    const auto codecs =
        m_ranks->gather(tried.is_per_column() ? choose_per_column(m_options, link_rate_so_far())
                                              : codecs_for(*m_asked, tried, m_here->load->plan()));
    const auto compressed = make_exchange(codecs);
    phase_runner runner(*m_ranks, *m_here->load, *m_raw, *compressed);
    trial made{.tried = tried,
               .ranks = gather_runs(runner, every_phase, m_asked->link_rate,
                                    m_asked->warm_ups + m_asked->runs, describe(tried)),
               .failure = runner.failure(),
               .lanes = compressed->lanes()};
    add_sizes(made, *compressed, codecs);
    if (made.failure.empty()) {
      add_paths(made, runner);
      add_column_options(made, *compressed);
    }
    if (made.failure.empty() && m_asked->checks_break_even) {
      made.paced_serial = pace_to_break_even(runner, made, schedule::serial);
      made.paced_pipelined = pace_to_break_even(runner, made, schedule::pipelined);
      made.failure = runner.failure();
    }
    m_found->trials.push_back(std::move(made));
  }

 private:
  std::unique_ptr<exchange> make_exchange(const std::vector<std::vector<codec>>& by_rank) {
    std::unique_ptr<exchange> made;
    m_ranks->set_activity("setting up");
    m_ranks->agree_on([&] {
      made = std::make_unique<exchange>(
          m_here->load->to_send(by_rank[m_ranks->rank()]),
          m_here->load->to_receive(by_rank[m_ranks->previous()]),
          exchange_options{.where = {m_here->place->on(), m_here->memory.get()},
                           .segment_bytes = m_asked->segment_bytes,
                           .lanes = m_asked->lanes});
      m_here->link().reserve(made->largest_message_bytes());
    });
    return made;
  }

  /// It stops at a failure.
  std::vector<rank_trial> gather_runs(phase_runner& runner, std::span<const phase> phases,
                                      std::optional<double> rate, std::size_t runs,
                                      const std::string& label) {
    const auto slowed = rate ? paced(m_here->link(), *rate) : nullptr;
    m_ranks->allow_extra_seconds(rate ? busiest_raw_bytes(*m_found) / *rate : 0);
    std::vector<run_times> own;
    while (own.size() < runs && runner.failure().empty()) {
      if (m_ranks->rank() == 0) {
        if (own.empty()) progress::step("Measuring " + label);
        progress::flash(formatted("Measuring {}: run {} of {}", label, own.size() + 1, runs));
      }
      own.push_back(runner.run(phases, slowed ? *slowed : m_here->link(), m_asked->exchanges));
    }
    std::vector<rank_trial> all;
    for (auto& of_rank : m_ranks->gather(own)) all.push_back({.runs = std::move(of_rank)});
    return all;
  }

  void add_sizes(trial& made, const exchange& compressed,
                 const std::vector<std::vector<codec>>& codecs) {
    std::uint64_t wire_bytes = 0;
    for (const auto& cost : compressed.sending_costs()) wire_bytes += cost.wire_bytes;
    const auto sizes = m_ranks->gather(std::vector{wire_bytes, compressed.segments_sent()});
    for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
      made.ranks[rank].wire_bytes = sizes[rank][0];
      made.ranks[rank].segments = sizes[rank][1];
      made.ranks[rank].codecs = codecs[rank];
    }
  }

  /// Lanes on a GPU finish in another order each time, which can move a short pipeline by a tenth.
  /// This is how many runs of that length are worth their time.
  std::size_t runs_to_even_out(double exchange_seconds, double budget_seconds) const {
    if (m_found->on != processor::gpu) return 0;
    const double run_seconds = exchange_seconds * static_cast<double>(m_asked->exchanges);
    return static_cast<std::size_t>(
        std::min(budget_seconds / run_seconds, 4 * static_cast<double>(m_asked->runs)));
  }

  /// Of any rank, and at least 1.
  double most_coded_bytes(const phase_runner& runner) {
    std::size_t own = 0;
    for (const auto& segment : runner.timelines().back()) own += segment.coded_bytes;
    std::size_t most = 1;
    for (const auto& of_rank : m_ranks->gather(std::vector{own})) most = std::max(most, of_rank[0]);
    return static_cast<double>(most);
  }

  void add_paths(trial& made, phase_runner& runner) {
    const double compressing = median_job_seconds(*m_found, made, phase::compress);
    for (auto more = runs_to_even_out(compressing, 0.25); more > 0; --more) {
      runner.run(std::array{phase::compress}, m_here->link(), m_asked->exchanges);
    }
    const double per_byte =
        median_job_seconds(*m_found, made, phase::decompress) / most_coded_bytes(runner);
    const auto at_once = segments_finished_at_once(*m_found, made);
    for (const auto& timeline :
         std::span(runner.timelines()).subspan(m_asked->warm_ups * m_asked->exchanges)) {
      std::vector<pipeline_path> all;
      for (const auto& of_rank : m_ranks->gather(critical_paths(timeline, per_byte, at_once))) {
        all.insert(all.end(), of_rank.begin(), of_rank.end());
      }
      made.paths.push_back(critical_among(std::move(all)));
    }
  }

  void add_column_options(const trial& made, const exchange& compressed) {
    const auto sent = compressed.sending_costs();
    const auto compressing = shares_of(median_job_seconds(*m_found, made, phase::compress), sent);
    const auto decompressing =
        m_ranks->gather(shares_of(median_job_seconds(*m_found, made, phase::decompress),
                                  compressed.receiving_costs()))[m_ranks->next()];
    const auto model = model_of(*m_found, made);
    const double overlapping = std::min(1.0, model.overlap_seconds / model.codec_seconds);
    for (std::size_t at = 0; at < sent.size(); ++at) {
      m_options[at].push_back(
          {.with = made.ranks[m_ranks->rank()].codecs[at],
           .wire_bytes = static_cast<double>(sent[at].wire_bytes),
           .codec_seconds = (compressing[at] + decompressing[at]) * overlapping});
    }
  }

  double link_rate_so_far() const {
    const auto seconds = pooled_seconds(*m_found, phase::raw);
    return seconds.empty() ? 1
                           : std::max(1.0, busiest_raw_bytes(*m_found) / stats::median(seconds));
  }

  std::optional<double> pace_to_break_even(phase_runner& runner, const trial& made, schedule how) {
    const auto predicted = model_of(*m_found, made).break_even(how);
    if (!predicted) return std::nullopt;
    const auto phases = how == schedule::serial ? std::vector{phase::raw, phase::compress,
                                                              phase::send, phase::decompress}
                                                : std::vector{phase::raw, phase::pipelined};
    return find_crossing(*predicted, [&](double rate) -> std::optional<double> {
      const double ideal = busiest_raw_bytes(*m_found) / rate;
      if (ideal > m_asked->timeout) return std::nullopt;
      const auto wanted = how == schedule::serial ? 0 : runs_to_even_out(ideal, 1);
      const findings shape{.runs = std::max(wanted, std::min<std::size_t>(m_asked->runs, 3))};
      const trial tried{.ranks = gather_runs(runner, phases, rate, shape.runs,
                                             describe(made.tried) + " at " + rate_text(rate))};
      if (!runner.failure().empty()) return std::nullopt;
      const auto raw = job_seconds(shape, tried, phase::raw);
      // Pacing cannot stand in for a link that is faster than the real one.
      if (std::ranges::min(raw) > 1.1 * ideal) return std::nullopt;
      return stats::median(raw) / stats::trimmed_mean(job_seconds(shape, tried, phase_of(how)));
    });
  }

  job* m_ranks;
  const request* m_asked;
  station* m_here;
  findings* m_found;
  std::unique_ptr<exchange> m_raw;
  std::vector<std::vector<column_option>> m_options;  // of each buffer, raw first
};

/// A mistaken unit should not cost an hour in silence.
void warn_of_long_pacing(const request& asked, const findings& found, std::size_t trials) {
  if (!asked.link_rate) return;
  const auto exchanges = trials * (asked.warm_ups + asked.runs) * asked.exchanges;
  const double seconds =
      busiest_raw_bytes(found) / *asked.link_rate * static_cast<double>(exchanges);
  if (seconds < 60) return;
  progress::warn(formatted("at {}, the raw runs alone will take {}", rate_text(*asked.link_rate),
                           format_duration(seconds)));
}
}  // namespace

void sweep(job& ranks, const request& asked, station& here,
           const std::vector<candidate>& candidates, findings& found) {
  if (ranks.rank() == 0) warn_of_long_pacing(asked, found, candidates.size());
  sweeper measuring(ranks, asked, here, found);
  for (const auto& tried : candidates) measuring.measure(tried);
  if (const auto note = slow_link_note(found)) found.notes.push_back(*note);
  progress::clear();
}
}  // namespace photofinish::transfer
