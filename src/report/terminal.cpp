#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

namespace photofinish::report {
namespace {
using compare::comparison;
using compare::state_comparison;
using compare::status;
using lines = std::vector<std::string>;
using state_list = std::vector<const state_comparison*>;

// One of the 24 is left for the prompt.
constexpr std::size_t screen_lines = 23;
constexpr std::size_t most_notes = 2;
constexpr std::size_t narrowest_name = 24;

void append(lines& all, const lines& more) { all.insert(all.end(), more.begin(), more.end()); }

/// Text after a label, on two lines at most. The report has it whole.
lines paragraph(const std::string& label, const std::string& text, const terminal& screen) {
  const auto width = screen.columns - label.size();
  auto parts = wrapped(printable(text), width);
  if (parts.size() > 2) parts = {parts[0], join({parts.begin() + 1, parts.end()}, " ")};
  for (auto& part : parts) {
    part =
        (&part == parts.data() ? label : std::string(label.size(), ' ')) + shortened(part, width);
  }
  return parts;
}

lines header(const comparison& result, const terminal& screen) {
  std::string verdict = name(result.verdict());
  std::ranges::transform(verdict, verdict.begin(), ::toupper);
  const auto mood = std::array{tone::bad, tone::good, tone::plain,
                               tone::doubtful}[static_cast<std::size_t>(result.verdict())];
  lines top = paragraph(verdict + "  ", tally_phrase(result), screen);
  top[0].replace(0, verdict.size(), emphasised(verdict, mood, screen));
  if (!result.unfinished.empty()) {
    append(top, paragraph("Not finished: ", split(result.unfinished, '\n').front(), screen));
  }
  for (const auto one : results::both_sides) {
    top.push_back(padded(name(one), 8, alignment::left) +
                  shortened(printable(side_phrase(result.sides[one])), screen.columns - 8));
  }
  if (result.rounds() > 0) {
    top.push_back(
        shortened(formatted("raced   {} in {} on {}, threshold {}",
                            counted(result.rounds(), "round"), format_duration(result.seconds),
                            machine_phrase(result.hardware), format_percent(result.threshold)),
                  screen.columns));
  }
  return top;
}

lines footer(const comparison& result, const terminal& screen) {
  lines bottom{""};
  for (std::size_t note = 0; note < std::min(result.notes.size(), most_notes); ++note) {
    append(bottom, paragraph("Note: ", result.notes[note], screen));
  }
  const auto unseen = result.notes.size() - std::min(result.notes.size(), most_notes);
  bottom.push_back(formatted("Report{}: {}/COMPARISON.md",
                             unseen == 0 ? "" : ", with " + counted(unseen, "more note"),
                             printable(result.folder)));
  return bottom;
}

tone tone_of(const state_comparison& state) {
  if (state.is_regression()) return tone::bad;
  if (state.status == status::faster) return tone::good;
  return state.status == status::same ? tone::plain : tone::doubtful;
}

/// Narrows the table to the screen: first the names, then without the intervals.
void fit(table& rows, std::size_t columns) {
  const auto room_for_names = [&] {
    const auto widths = rows.column_widths();
    const auto others = std::accumulate(widths.begin(), widths.end(), 2 * (widths.size() - 1));
    return columns - std::min(columns, others - widths[1]);
  };
  if (room_for_names() < std::min(narrowest_name, rows.column_widths()[1])) {
    rows.headings.pop_back();
    for (auto& row : rows.rows) row.pop_back();
  }
  const auto room = std::max<std::size_t>(room_for_names(), 12);
  for (auto& row : rows.rows) row[1] = shortened(row[1], room);
}

lines state_lines(const comparison& result, const state_list& states, const terminal& screen) {
  if (states.empty()) return {};
  table rows{.headings = {"", "state", "base", "target", "change", "interval"}};
  for (const auto* state : states) {
    rows.rows.push_back({status_phrase(state->status),
                         state_phrase(state->suite, state->id, result.suites.size() == 1),
                         time_phrase(state->time.base), time_phrase(state->time.target),
                         change_phrase(*state), interval_phrase(*state)});
  }
  fit(rows, screen.columns);
  const auto plain = rows.plain_lines(2);

  lines text{"", plain[0]};
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto& state = *states[i];
    const auto& word = rows.rows[i][0];
    text.push_back(emphasised(word, tone_of(state), screen) + plain[i + 1].substr(word.size()));
    // A run of states with one reason gives it once, after the last.
    if (i + 1 == states.size() || states[i + 1]->reason != state.reason) {
      append(text, paragraph("  ", state.reason, screen));
    }
    append(text, paragraph("  ", tail_phrase(state), screen));
  }
  return text;
}

/// Every state if they all fit, else as many as fit of those that need attention.
lines body(const comparison& result, std::size_t room, const terminal& screen) {
  auto states = result.by_importance();
  if (states.size() < room) {
    if (auto all = state_lines(result, states, screen); all.size() <= room) return all;
  }
  std::erase_if(states,
                [](const auto* state) { return state->status == status::same && !state->tail; });
  const auto notable = states.size();
  for (states.resize(std::min(notable, room));; states.pop_back()) {
    auto text = state_lines(result, states, screen);
    if (states.size() < notable) {
      text.push_back(formatted("and {} more in the report", notable - states.size()));
    }
    if (text.size() <= room || states.empty()) return text;
  }
}
}  // namespace

std::string terminal_view(const comparison& result, const terminal& screen) {
  auto view = header(result, screen);
  const auto bottom = footer(result, screen);
  append(view, body(result, screen_lines - view.size() - bottom.size(), screen));
  append(view, bottom);
  return join(view, "\n") + "\n";
}
}  // namespace photofinish::report
