#include "support/text.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/units.hpp"
#include "tuner/tuning.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
using labelled_lines = std::vector<std::pair<std::string, std::string>>;

std::string speedup_phrase(double speedup) { return formatted("{:.3f}x", speedup); }

/// With spaces, at which a line of many knobs can break.
std::string knobs_phrase(const tuning& result, const tune::variant& values) {
  strings parts;
  for (const auto& knob : result.variants.knobs) {
    parts.push_back(formatted("{}={}", knob.name, values.at(parts.size())));
  }
  return join(parts, " ");
}

std::string statuses_phrase(const tuning& result) {
  using enum group_status;
  strings parts;
  for (const auto kind : {confirmed, kept, refused, unconfirmed, failed}) {
    if (const auto count = result.count(kind); count > 0)
      parts.push_back(formatted("{} {}", count, name(kind)));
  }
  return join(parts, ", ");
}

labelled_lines setting_lines(const tuning& result) {
  const auto& subject = result.study;
  strings machine{subject.gpu, subject.cpu,
                  subject.driver.empty() ? "" : "driver " + subject.driver, subject.toolkit};
  std::erase(machine, "");
  strings outcomes;
  for (const auto& [kind, count] : result.outcomes)
    outcomes.push_back(formatted("{} {}", count, name(kind)));
  const auto space = result.space_size
                         ? counted(*result.space_size, "variant")
                         : formatted("{:.2g} combinations", result.variants.combinations());
  return {{"on", join(machine, ", ")},
          {"tried",
           formatted("{} of {}{} in {}: {}", result.tried, space,
                     result.resumed == 0 ? "" : formatted(" ({} in earlier runs)", result.resumed),
                     format_duration(result.seconds), join(outcomes, ", "))}};
}

/// With the first failure of each kind.
labelled_lines closing_lines(const tuning& result) {
  labelled_lines lines;
  std::set<outcome> shown;
  for (const auto& [values, failure] : result.failures) {
    if (!shown.insert(failure.outcome).second) continue;
    const auto more = result.outcomes.at(failure.outcome) - 1;
    lines.emplace_back(name(failure.outcome),
                       formatted("{}{}: {}", knobs_phrase(result, values),
                                 more == 0 ? "" : formatted(" and {} more", more), failure.reason));
  }
  for (const auto& note : result.notes) lines.emplace_back("note", note);
  if (!result.header.empty()) {
    lines.emplace_back("header",
                       result.header + (result.is_written ? " was rewritten" : " is as it was"));
  }
  return lines;
}

strings figures_of(const tuning& result, const group_result& group, const candidate& one) {
  strings lines{knobs_phrase(result, one.searched.values)};
  if (one.status == group_status::confirmed && group.before) {
    lines[0] += ", was " + knobs_phrase(result, *group.before);
  }
  if (one.cells.empty()) {
    lines.push_back(formatted("in the search: mean {}, worst {}", speedup_phrase(one.searched.mean),
                              speedup_phrase(one.searched.worst)));
  } else {
    const auto& worst = one.worst_cell();
    lines.push_back(formatted("mean {} in {}, {} unseen", speedup_phrase(one.mean_speedup()),
                              counted(one.cells.size(), "cell"), one.unseen_cells()));
    lines.push_back(
        formatted("worst {} at {}{}", speedup_phrase(worst.speedup), worst.label,
                  worst.is_unseen && !worst.label.ends_with(unseen_suffix) ? unseen_suffix : ""));
  }
  if (!one.cause.empty()) lines.push_back(one.cause);
  return lines;
}

report::tone tone_of(group_status status) {
  using enum report::tone;
  return std::array{good, plain, bad, doubtful, bad}[static_cast<std::size_t>(status)];
}

std::string labelled(const std::string& label, const std::string& text, const terminal& screen,
                     report::tone mood = report::tone::plain) {
  constexpr std::size_t label_width = 14;
  const auto lines = report::paragraph(padded(label, label_width, alignment::left), text, screen);
  return report::emphasised(label, mood, screen) +
         lines.substr(std::min(label.size(), lines.size()));
}

std::string cells_table(const candidate& one) {
  table cells{.headings = {"Cell", "Searched", "Before", "Winner", "Speed-up"}};
  for (const auto& cell : one.cells) {
    cells.rows.push_back({cell.label, cell.is_unseen ? "no" : "yes", format_time(cell.base),
                          format_time(cell.target), speedup_phrase(cell.speedup)});
  }
  return cells.markdown();
}

std::string bullets(const labelled_lines& lines) {
  std::string text;
  for (const auto& [label, line] : lines) {
    text += formatted("- **{}** {}\n", markdown_text(label), markdown_text(line));
  }
  return text;
}
}  // namespace

std::string terminal_view(const tuning& result, const terminal& screen) {
  auto text = labelled(
      "tuned", formatted("{}: {}", result.study.benchmark, statuses_phrase(result)), screen);
  for (const auto& [label, line] : setting_lines(result)) text += labelled(label, line, screen);
  for (const auto& group : result.groups) {
    text += "\n";
    if (group.candidates.empty()) {
      text +=
          labelled("failed", group.group.name + ": no variant works", screen, report::tone::bad);
    }
    for (const auto& one : group.candidates) {
      const auto lines = figures_of(result, group, one);
      text += labelled(name(one.status), group.group.name + ": " + lines[0], screen,
                       tone_of(one.status));
      for (std::size_t at = 1; at < lines.size(); ++at) text += labelled("", lines[at], screen);
    }
  }
  const auto closing = closing_lines(result);
  if (!closing.empty()) text += "\n";
  for (const auto& [label, line] : closing) text += labelled(label, line, screen);
  return text;
}

std::string markdown_view(const tuning& result) {
  auto text = formatted("# Tuning {}: {}\n\n{}{}", markdown_text(result.study.benchmark),
                        statuses_phrase(result), bullets(setting_lines(result)),
                        bullets(closing_lines(result)));
  for (const auto& group : result.groups) {
    text += formatted("\n## {}: {}\n", markdown_text(group.group.name), name(group.status()));
    for (const auto& one : group.candidates) {
      text += formatted("\n**{}** {}\n", name(one.status),
                        markdown_text(join(figures_of(result, group, one), "; ")));
      if (!one.cells.empty()) text += "\n" + cells_table(one);
    }
  }
  return text;
}
}  // namespace photofinish::tuner
