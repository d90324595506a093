#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "transfer/report/phrases.hpp"
#include "transfer/report/views.hpp"

namespace photofinish::transfer {
namespace {
using strings = std::vector<std::string>;

struct section {
  std::string title;
  strings lines;
  table figures;
  std::size_t word_columns = 1;
};

std::string size_text(std::uint64_t bytes) { return format_bytes(static_cast<double>(bytes)); }

std::string gigabytes_per_second(double bytes, double seconds) {
  const double rate = bytes / seconds / 1e9;
  return formatted("{:.{}f}", rate, rate >= 100 ? 0 : rate >= 10 ? 1 : rate >= 1 ? 2 : 3);
}

/// Half the range between the quartiles, over the median.
std::string spread_text(const std::vector<double>& seconds) {
  if (seconds.size() < 2) return "";
  const auto ordered = stats::sorted(seconds);
  const double range =
      stats::quantile_of_sorted(ordered, 0.75) - stats::quantile_of_sorted(ordered, 0.25);
  return formatted("±{:.1f}%", 50 * range / stats::median(seconds));
}

std::string limit_text(std::optional<double> rate, const char* otherwise) {
  return rate ? rate_text(*rate) : otherwise;
}

strings identity_cells(const candidate& tried) {
  return {codec_name(tried), tried.is_per_column() ? "" : chunk_text(tried.chunk_bytes)};
}

void append(strings& cells, const strings& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

section throughput_section(const findings& found) {
  const double bytes = busiest_raw_bytes(found);
  const auto raw = pooled_seconds(found, phase::raw);
  section made{.title = formatted("GB/s of raw data from one rank, on {}; the median of {}",
                                  link_text(found), counted(found.runs, "run")),
               .figures = {.headings = {"codec", "chunk", "ratio", "compress", "send", "decompress",
                                        "serial", "pipelined", "spread", "vs raw", "interval"}}};
  const auto raw_rate = gigabytes_per_second(bytes, stats::median(raw));
  made.figures.rows.push_back(
      {"raw", "", "1.00", "", raw_rate, "", raw_rate, raw_rate, spread_text(raw), "", ""});
  for (const auto& each : found.trials) {
    if (!contends(found, each)) continue;
    auto& row = made.figures.rows.emplace_back(identity_cells(each.tried));
    row.push_back(formatted("{:.2f}", compression_ratio(found, each).value_or(1)));
    for (const auto which :
         {phase::compress, phase::send, phase::decompress, phase::serial, phase::pipelined}) {
      row.push_back(gigabytes_per_second(bytes, median_job_seconds(found, each, which)));
    }
    const auto gain = speed_up_of(found, each, schedule::pipelined);
    append(row, {spread_text(job_seconds(found, each, phase::pipelined)), times_text(gain.value),
                 interval_text(gain)});
  }
  return made;
}

section break_even_section(const findings& found) {
  section made{.title = "Break-even link speeds",
               .figures = {.headings = {"codec", "chunk", "serial: predicted", "by pacing",
                                        "pipelined: predicted", "by pacing"}}};
  for (const auto& each : found.trials) {
    if (!contends(found, each)) continue;
    const auto model = model_of(found, each);
    const auto* const unpaced = model.break_even(schedule::serial) ? "out of reach" : "none";
    append(made.figures.rows.emplace_back(identity_cells(each.tried)),
           {limit_text(model.break_even(schedule::serial), "none"),
            limit_text(each.paced_serial, unpaced),
            limit_text(model.break_even(schedule::pipelined), "none"),
            limit_text(each.paced_pipelined, unpaced)});
  }
  return made;
}

section choices_section(const findings& found, const trial& of, std::size_t rank) {
  section made{.title = formatted("The codec of each column on rank {}", rank),
               .figures = {.headings = {"column", "codec", "chunk"}},
               .word_columns = 2};
  const auto& names = found.ranks[rank].buffer_names;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const auto& chosen = of.ranks[rank].codecs[at];
    const bool is_raw = chosen.kind == algorithm::none;
    made.figures.rows.push_back({shortened(names[at], 60), is_raw ? "raw" : name(chosen.kind),
                                 is_raw ? "" : chunk_text(chosen.chunk_bytes)});
  }
  return made;
}

section runs_section(const findings& found, const trial& of, std::size_t rank) {
  constexpr std::array shown{phase::pack,       phase::raw,    phase::compress, phase::send,
                             phase::decompress, phase::serial, phase::pipelined};
  const auto& own = of.ranks[rank];
  const auto bytes = static_cast<double>(found.ranks[rank].counts.raw_bytes);
  section made{.title = formatted("GB/s on rank {} for {}, at a ratio of {:.2f}", rank,
                                  describe(of.tried), bytes / static_cast<double>(own.wire_bytes)),
               .figures = {.headings = {"run"}}};
  auto& rows = made.figures.rows;
  for (std::size_t run = 0; run < own.runs.size(); ++run) {
    rows.push_back({run < found.warm_ups ? "warm-up" : std::to_string(run - found.warm_ups + 1)});
  }
  rows.insert(rows.end(), {{"median"}, {"spread"}});
  for (const auto which : shown) {
    made.figures.headings.emplace_back(phase_names[static_cast<std::size_t>(which)]);
    std::vector<double> measured;
    for (std::size_t run = 0; run < own.runs.size(); ++run) {
      rows[run].push_back(gigabytes_per_second(bytes, own.runs[run][which]));
      if (run >= found.warm_ups) measured.push_back(own.runs[run][which]);
    }
    rows[own.runs.size()].push_back(gigabytes_per_second(bytes, stats::median(measured)));
    rows.back().push_back(spread_text(measured));
  }
  if (found.runs < 2) rows.pop_back();
  return made;
}

std::string input_text(const rank_facts& rank) {
  const auto& counts = rank.counts;
  auto text = formatted("{}: {} in {}", rank.source, size_text(counts.raw_bytes),
                        counted(rank.buffer_names.size(), "buffer"));
  if (counts.rows == 0) return text;
  strings parts;
  for (std::size_t role = 0; role < leaf_role_names.size(); ++role) {
    if (counts.bytes_by_role[role] == 0) continue;
    parts.push_back(size_text(counts.bytes_by_role[role]) + " " +
                    join(split(leaf_role_names[role], '_'), " "));
  }
  return formatted("{}; {}, {}, {}; {}", text, counted(counts.columns, "column"),
                   counted(counts.rows, "row"), counted(counts.nulls, "null"), join(parts, ", "));
}

section rank_section(const findings& found, std::size_t index) {
  const auto& rank = found.ranks[index];
  const auto codecs = rank.gpu ? formatted("nvCOMP on GPU {}, {} ({}, {}), with the {} allocator",
                                           rank.gpu->index, rank.gpu->name, rank.gpu->pci_address,
                                           size_text(rank.gpu->memory_bytes), found.allocator)
                               : "liblz4 and libzstd on the CPU";
  return {.title = formatted("Rank {}, on {}", index, rank.host),
          .lines = {"Codecs: " + codecs, formatted("Transport: {}, {}", rank.library, rank.route),
                    "Input: " + input_text(rank)}};
}

std::vector<section> sections_of(const findings& found, bool shows_every_run) {
  std::vector<section> all{{.lines = answer_in_words(found)}};
  const bool has_figures = !ranking(found).empty();
  if (has_figures) all.push_back(throughput_section(found));
  if (has_figures && found.checked_break_even) all.push_back(break_even_section(found));
  if (has_figures && found.trials.back().tried.is_per_column()) {
    for (std::size_t rank = 0; rank < (shows_every_run ? found.ranks.size() : 1); ++rank) {
      all.push_back(choices_section(found, found.trials.back(), rank));
    }
  }
  for (std::size_t rank = 0; rank < found.ranks.size(); ++rank) {
    all.push_back(rank_section(found, rank));
    if (found.ranks[rank].counts.raw_bytes == 0) continue;
    for (const auto& each : found.trials) {
      if (!contends(found, each) || (!shows_every_run && found.trials.size() > 1)) continue;
      all.push_back(runs_section(found, each, rank));
    }
  }
  if (!found.notes.empty()) all.push_back({.title = "Notes", .lines = found.notes});
  return all;
}
}  // namespace

std::string as_text(const findings& found, bool shows_every_run) {
  strings parts;
  for (const auto& [title, lines, figures, word_columns] : sections_of(found, shows_every_run)) {
    const std::string indent = title.empty() ? "" : "  ";
    std::string text = title.empty() ? "" : printable(title) + "\n";
    for (const auto& line : lines) {
      text += indent + join(wrapped(printable(line), 96), "\n  " + indent) + "\n";
    }
    if (!figures.rows.empty()) {
      for (const auto& line : figures.without_empty_columns().plain_lines(word_columns)) {
        text += indent + line + "\n";
      }
    }
    parts.push_back(text);
  }
  return join(parts, "\n");
}

std::string as_markdown(const findings& found, bool shows_every_run) {
  std::string text = "## Is compressing worth it?\n";
  for (const auto& [title, lines, figures, word_columns] : sections_of(found, shows_every_run)) {
    text += title.empty() ? "\n" : "\n### " + markdown_text(title) + "\n\n";
    for (const auto& line : lines) text += "- " + markdown_text(line) + "\n";
    if (!figures.rows.empty()) text += figures.without_empty_columns().markdown();
  }
  return text;
}
}  // namespace photofinish::transfer
