#include "report/phrases.hpp"
#include "store/phrases.hpp"
#include "store/views.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

namespace photofinish::store {
namespace {
using report::extent;
using report::tone;
constexpr std::size_t most_detailed_states = 3;
constexpr std::size_t brief_rows = 20;
constexpr std::size_t widest_sparkline = 48;

/// Plain text, for each view to escape.
struct section {
  std::string title;
  std::string platform;  // unless it is the title
  std::string summary;
  std::string marks;  // to stand under the summary
  table rows;
  std::vector<tone> tones;  // of each row's last cell, which is its step
  std::string remark;
};

tone tone_of(const step& one) {
  if (one.status == compare::status::faster) return tone::good;
  return one.accepted ? tone::doubtful : tone::bad;
}

/// Its height is at least 5% of the time, so that noise does not look like a change.
std::string sparkline(const std::vector<point>& points, std::size_t most_width) {
  static constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (points.empty()) return "";
  const auto width = std::min(most_width, points.size());
  std::vector<double> means(width);
  for (std::size_t column = 0; column < width; ++column) {
    const auto first = column * points.size() / width;
    const auto end = (column + 1) * points.size() / width;
    for (auto at = first; at < end; ++at) {
      means[column] += points[at].time / static_cast<double>(end - first);
    }
  }
  const auto [low, high] = std::ranges::minmax(means);
  std::string line;
  for (const double mean : means) {
    const double share = (mean - low) / std::max(high - low, 0.05 * low);
    line += bars.at(static_cast<std::size_t>(std::lround(share * (bars.size() - 1))));
  }
  return line;
}

/// Under its sparkline, or after it for a failure that lasts. Of the steps in one column, the last
/// for the worse shows.
std::string step_marks(const trend& one, std::size_t most_width) {
  const auto count = one.points.size();
  if (count == 0 || one.steps.empty()) return "";
  const auto width = std::min(most_width, count);
  std::vector<std::string> columns(width + 1, " ");
  for (const auto& found : one.steps) {
    const auto after = std::ranges::lower_bound(one.points, found.revision, {}, &point::revision);
    const auto at = static_cast<std::size_t>(after - one.points.begin());
    auto& mark = columns[at == count ? width : ((at + 1) * width - 1) / count];
    if (found.status != compare::status::faster) mark = found.delta ? "+" : "!";
    if (mark == " ") mark = "-";
  }
  while (columns.back() == " ") columns.pop_back();
  return join(columns, "");
}

section detail_of(const trend& one, const platform& on, const trends& all, extent listing) {
  struct cells_of_row {
    std::string time;
    std::string step;
    tone mood = tone::plain;
  };
  std::map<std::size_t, cells_of_row> cells;
  for (const auto& [revision, time] : one.points) cells[revision].time = format_time(time);
  for (const auto& found : one.steps) {
    auto& row = cells[found.revision];
    row.step = step_phrase(found) + " since " + revision_phrase(all.revisions[found.base]);
    row.mood = tone_of(found);
  }
  section made{.title = name_of(one),
               .platform = platform_phrase(on),
               .summary = formatted("{}  {}, {}", sparkline(one.points, widest_sparkline),
                                    report::metric_phrase({.name = one.state.metric}),
                                    counted(one.steps.size(), "step")),
               .marks = step_marks(one, widest_sparkline),
               .rows = {.headings = {"Commit", "First raced", "Time", "Step"}}};
  auto remaining = cells.size();
  for (const auto& [position, cell] : cells) {
    if (remaining-- > brief_rows && listing == extent::brief && cell.step.empty()) continue;
    const auto& raced = all.revisions[position];
    made.rows.rows.push_back(
        {revision_phrase(raced), raced.first_raced_at.substr(0, 10), cell.time, cell.step});
    made.tones.push_back(cell.mood);
  }
  if (const auto hidden = cells.size() - made.rows.rows.size(); hidden > 0) {
    made.remark = counted(hidden, "earlier commit") + " without a step left out; --all lists them.";
  }
  return made;
}

section overview_of(const std::vector<trend>& states, const platform& on, const trends& all,
                    extent listing) {
  std::vector<const trend*> listed;
  listed.reserve(states.size());
  for (const auto& one : states) listed.push_back(&one);
  const auto recency = [](const trend* one) {
    return one->steps.empty() ? 0 : one->steps.back().revision + 1;
  };
  std::ranges::stable_sort(listed, std::greater{}, recency);
  section made{
      .title = platform_phrase(on),
      .summary = formatted("{}, {} with steps; the latest step first",
                           counted(states.size(), "state"), std::ranges::count_if(listed, recency)),
      .rows = {.headings = {"State", "Trend", "Latest", "Last step"}}};
  if (listing == extent::brief && listed.size() > brief_rows) {
    made.remark = formatted("{} more; --all lists them. ", listed.size() - brief_rows);
    listed.resize(brief_rows);
  }
  made.remark += "-b and -a pick a state, to see its commits.";
  for (const auto* one : listed) {
    std::string last_step;
    if (!one->steps.empty()) {
      const auto& last = one->steps.back();
      last_step = step_phrase(last) + " at " + revision_phrase(all.revisions[last.revision]);
    }
    made.tones.push_back(one->steps.empty() ? tone::plain : tone_of(one->steps.back()));
    made.rows.rows.push_back({name_of(*one), sparkline(one->points, 12),
                              one->points.empty() ? "" : format_time(one->points.back().time),
                              last_step});
  }
  return made;
}

std::vector<section> sections_of(const trends& shown, extent listing) {
  std::vector<section> made;
  for (const auto& [on, states] : shown.series) {
    if (states.size() > most_detailed_states) {
      made.push_back(overview_of(states, on, shown, listing));
      continue;
    }
    for (const auto& one : states) made.push_back(detail_of(one, on, shown, listing));
  }
  return made;
}

/// A name that would push its row off the screen gets a line of its own, since only a whole one
/// can be given to -b and -a.
std::string table_lines(table rows, const std::vector<tone>& tones, const terminal& screen) {
  constexpr std::size_t narrowest_name = 24;
  for (auto& row : rows.rows) std::ranges::transform(row, row.begin(), printable);
  std::size_t others = 0;
  for (const auto width : rows.column_widths() | std::views::drop(1)) others += width + 2;
  const auto room = std::max(screen.columns, others + narrowest_name) - others;
  std::vector<std::string> long_names;
  long_names.reserve(rows.rows.size());
  for (auto& row : rows.rows) {
    long_names.push_back(display_width(row[0]) > room ? std::exchange(row[0], "") + "\n" : "");
  }
  const auto lines = rows.plain_lines(rows.headings.size());
  auto text = lines.front() + "\n";
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    const auto& step = rows.rows[row].back();
    const auto& line = lines[row + 1];
    text += long_names[row] + line.substr(0, line.size() - step.size()) +
            (step.empty() ? "" : report::emphasised(step, tones[row], screen)) + "\n";
  }
  return text;
}
}  // namespace

std::string terminal_view(const trends& shown, const terminal& screen, extent listing) {
  std::vector<std::string> parts;
  for (const auto& one : sections_of(shown, listing)) {
    auto text = report::emphasised(printable(one.title), tone::plain, screen) + "\n";
    for (const auto& line : {one.platform, one.summary, one.marks}) {
      if (!line.empty()) text += printable(line) + "\n";
    }
    parts.push_back(text + "\n" + table_lines(one.rows, one.tones, screen) +
                    report::paragraph("", one.remark, screen));
  }
  return join(parts, "\n");
}

std::string markdown_view(const trends& shown, extent listing) {
  std::string text = "# Benchmark History\n";
  for (const auto& one : sections_of(shown, listing)) {
    const auto title = one.platform.empty() ? one.title : one.title + " on " + one.platform;
    text += formatted("\n## {}\n\n{}\n\n{}", markdown_text(title), markdown_text(one.summary),
                      one.rows.markdown());
    if (!one.remark.empty()) text += "\n" + markdown_text(one.remark) + "\n";
  }
  return text;
}
}  // namespace photofinish::store
