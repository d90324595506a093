#include "report/phrases.hpp"
#include "report/report.hpp"
#include "results/lookup.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace photofinish::report {
namespace {
using results::result_file;
using results::state_run;
using results::state_status;

std::string summary_of(const result_file& run) {
  std::vector<std::string> parts;
  for (const auto kind : {state_status::measured, state_status::skipped, state_status::failed}) {
    const auto count =
        std::ranges::count(run.states, kind, [](const auto& state) { return state.ending.status; });
    if (count > 0) parts.push_back(formatted("{} {}", count, name(kind)));
  }
  const auto machine = machine_of(run);
  return formatted("{}{}: {}", run.format, machine.empty() ? "" : " from " + machine,
                   parts.empty() ? "no states" : join(parts, ", "));
}

std::string label_of(const result_file& run, const state_run& state) {
  return describe(run.gpus.size() > 1 ? with_device_as_axis(state.id) : state.id);
}

/// The time comes first, so that a narrow screen can do without the last columns.
table measured_states(const result_file& run) {
  keyed_table rows;
  for (const auto& state : run.states) {
    const auto* time = find_figure(run, state, metric_name(state.timer));
    if (state.ending.status != state_status::measured || time == nullptr) continue;
    const auto show = [&](const results::figure& figure) {
      const auto& metric = run.metrics[figure.metric];
      rows.set("metric " + metric.name, metric_phrase({.name = metric.name}),
               value_phrase(figure.value, metric.unit));
    };
    rows.add_row();
    rows.set("state", "state", label_of(run, state));
    show(*time);
    const bool has_noise = time->deviation && time->value > 0;
    rows.set("noise", "noise",
             has_noise ? formatted("{:.2f}%", *time->deviation / time->value * 100) : "");
    rows.set("samples", "samples", time->samples > 0 ? std::to_string(time->samples) : "");
    std::ranges::for_each(state.figures, show);
  }
  return rows.finish();
}

/// Drops the last columns until the rest fit, and names them. A name that is still too long takes
/// a line of its own.
std::string fitted(table rows, const terminal& screen) {
  constexpr std::size_t always_kept = 3;
  auto widths = rows.column_widths();
  const auto others = [&] {
    return std::accumulate(widths.begin() + 1, widths.end(), 2 * (widths.size() - 1));
  };
  if (widths[0] > screen.columns * 5 / 8) widths[0] = rows.headings[0].size();
  while (widths.size() > always_kept && widths[0] + others() > screen.columns) widths.pop_back();
  const auto dropped =
      join({rows.headings.begin() + std::ssize(widths), rows.headings.end()}, ", ");
  rows.headings.resize(widths.size());
  std::vector<std::string> long_names(1);
  for (auto& row : rows.rows) {
    row.resize(widths.size());
    long_names.push_back(display_width(row[0]) > widths[0] ? std::exchange(row[0], "") : "");
  }
  std::string text;
  const auto lines = rows.plain_lines(1);
  for (std::size_t i = 0; i < lines.size(); ++i)
    text += paragraph("", long_names[i], screen) + lines[i] + "\n";
  return dropped.empty() ? text : text + "\n" + paragraph("Also recorded: ", dropped, screen);
}
}  // namespace

std::string terminal_view(const result_file& run, const terminal& screen) {
  std::string text = paragraph("", run.path, screen) + paragraph("", summary_of(run), screen);
  for (const auto& warning : run.warnings) text += paragraph("Warning: ", warning, screen);
  if (const auto rows = measured_states(run); !rows.rows.empty())
    text += "\n" + fitted(rows, screen);
  const char* gap = "\n";
  for (const auto& state : run.states) {
    const auto& reason = state.ending.reason;
    if (state.ending.status == state_status::measured) continue;
    text += std::exchange(gap, "") +
            paragraph(padded(name(state.ending.status), 9, alignment::left),
                      label_of(run, state) + (reason.empty() ? "" : ": " + reason), screen);
  }
  return text;
}

std::string markdown_view(const result_file& run) {
  auto text = formatted("# {}\n\n{}.\n\n", markdown_text(run.path), markdown_text(summary_of(run)));
  for (const auto& warning : run.warnings)
    text += "**Warning:** " + markdown_text(warning) + "\n\n";
  if (const auto rows = measured_states(run); !rows.rows.empty()) text += rows.markdown() + "\n";
  for (const auto& state : run.states) {
    if (state.ending.status == state_status::measured) continue;
    text += formatted("- **{}** {}: {}\n", name(state.ending.status),
                      markdown_text(label_of(run, state)), markdown_text(state.ending.reason));
  }
  return text;
}
}  // namespace photofinish::report
