#include "report/markdown_parts.hpp"
#include "report/phrases.hpp"
#include "store/views.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace photofinish::store {
namespace {
using report::extent;
constexpr std::size_t most_detailed_states = 3;
constexpr std::size_t brief_rows = 20;

/// Plain text, for each view to escape.
struct section {
  std::string title;
  std::string summary;
  table rows;
  std::string remark;
};

std::string platform_phrase(const platform& on) {
  auto text = on.processor().empty() ? "Unknown machine" : on.processor();
  if (!on.driver.empty()) text += ", driver " + on.driver;
  if (!on.cuda.empty()) text += " (CUDA " + on.cuda + ")";
  if (!on.toolkit.empty()) text += ", toolkit " + on.toolkit;
  return text;
}

std::string revision_phrase(const revision& raced) {
  if (raced.side.sha.empty()) return shortened(raced.side.label, 24);
  const auto sha = raced.side.sha.substr(0, 10);
  if (raced.pull_request != 0) return formatted("{} (PR {})", sha, raced.pull_request);
  return raced.is_commit() ? sha : sha + " + edits";
}

std::string step_phrase(const step& one) {
  return (one.delta ? format_change(*one.delta) + " " : "") + report::status_phrase(one.status) +
         (one.accepted ? " (accepted)" : "");
}

std::string name_of(const trend& one) {
  return report::state_phrase(one.state.suite, one.state.name, false);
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

section detail_of(const trend& one, const platform& on, const trends& all, extent listing) {
  std::map<std::size_t, std::pair<std::string, std::string>> cells;  // the time and the step
  for (const auto& [revision, time] : one.points) cells[revision].first = format_time(time);
  for (const auto& found : one.steps) {
    cells[found.revision].second =
        step_phrase(found) + " since " + revision_phrase(all.revisions[found.base]);
  }
  section made{.title = name_of(one) + " on " + platform_phrase(on),
               .summary = formatted("{}  {}, {}", sparkline(one.points, 40),
                                    report::metric_phrase({.name = one.state.metric}),
                                    counted(one.steps.size(), "step")),
               .rows = {.headings = {"Commit", "First raced", "Time", "Step"}}};
  auto remaining = cells.size();
  for (const auto& [position, cell] : cells) {
    if (remaining-- > brief_rows && listing == extent::brief && cell.second.empty()) continue;
    const auto& raced = all.revisions[position];
    made.rows.rows.push_back(
        {revision_phrase(raced), raced.first_raced_at.substr(0, 10), cell.first, cell.second});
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
  if (made.empty()) made.push_back({.title = "No race measured these states."});
  return made;
}
}  // namespace

std::string terminal_view(const trends& shown, const terminal& screen, extent listing) {
  std::vector<std::string> parts;
  for (auto& [title, summary, rows, remark] : sections_of(shown, listing)) {
    auto text = report::emphasised(printable(title), report::tone::plain, screen) + "\n" +
                printable(summary) + "\n\n";
    for (auto& row : rows.rows) std::ranges::transform(row, row.begin(), printable);
    for (const auto& line : rows.plain_lines(rows.headings.size())) text += line + "\n";
    parts.push_back(remark.empty() ? text : text + remark + "\n");
  }
  return join(parts, "\n");
}

std::string markdown_view(const trends& shown, extent listing) {
  std::string text = "# Benchmark History\n";
  for (const auto& [title, summary, rows, remark] : sections_of(shown, listing)) {
    text += formatted("\n## {}\n\n{}\n\n{}", markdown_text(title), markdown_text(summary),
                      rows.markdown());
    if (!remark.empty()) text += "\n" + markdown_text(remark) + "\n";
  }
  return text;
}

std::string alert_view(const trends& news) {
  std::multimap<double, std::string, std::greater<>> by_size;
  // As code, a name can neither mention anyone nor become a link.
  const auto code = [](const std::string& text) {
    return markdown_code(shortened(printable(text), 200));
  };
  for (const auto& [on, states] : news.series) {
    for (const auto& one : states) {
      for (const auto& found : one.steps) {
        by_size.emplace(found.delta.value_or(HUGE_VAL),
                        formatted("- **{}**: {} on {}, in {}\n", step_phrase(found),
                                  code(name_of(one)), code(platform_phrase(on)),
                                  code(revision_phrase(news.revisions[found.base]) + ".." +
                                       revision_phrase(news.revisions[found.revision]))));
      }
    }
  }
  auto text = formatted("# {}\n\n", counted(by_size.size(), "new regression"));
  constexpr std::size_t room_for_the_end = 500;
  auto unlisted = by_size.size();
  for (const auto& [size, line] : by_size) {
    if (text.size() + line.size() + room_for_the_end > report::markdown::longest_comment) break;
    text += line;
    --unlisted;
  }
  if (unlisted > 0) text += formatted("- and {} smaller ones\n", unlisted);
  return text +
         "\n`photofinish history` shows the trends, and `photofinish bisect` finds the commit in a "
         "range.\n";
}
}  // namespace photofinish::store
