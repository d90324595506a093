#include "report/explanation.hpp"
#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <numeric>
#include <utility>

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

tone tone_of(const state_comparison& state) {
  if (state.is_regression() && !state.accepted) return tone::bad;
  if (state.status == status::faster && !state.implausible) return tone::good;
  return state.status == status::same ? tone::plain : tone::doubtful;
}

class view {
 public:
  view(const comparison& result, const terminal& screen, extent listing)
      : m_result(&result),
        m_screen(screen),
        m_name(result),
        m_lists_all(listing == extent::every_state),
        m_one_screen(!m_lists_all && !result.folder.empty()) {}

  std::string text() const {
    auto all = header();
    const auto bottom = footer();
    append(all, body(screen_lines - std::min(screen_lines, all.size() + bottom.size())));
    const auto explained = explanation_lines(*m_result, m_screen);
    append(all, explained);
    append(all, bottom);
    // The top has scrolled away.
    if (all.size() > screen_lines && (!m_one_screen || !explained.empty())) {
      append(all, verdict_lines());
    }
    return join(all, "\n") + "\n";
  }

 private:
  /// On one screen it gets two lines at most. The report has it whole.
  lines labelled(const std::string& label, const std::string& text) const {
    auto parts = split(paragraph(label, text, m_screen), '\n');
    if (!m_one_screen) return parts;
    for (; parts.size() > 2; parts.erase(parts.begin() + 2))
      parts[1] += " " + std::string(trimmed(parts[2]));
    for (auto& part : parts) part = shortened(part, m_screen.columns);
    return parts;
  }

  /// A command breaks between its flags, so that it can still be pasted.
  lines reason_lines(const std::string& indent, const std::string& reason) const {
    const auto lead = reason.find(compare::command_follows);
    if (lead == std::string::npos || m_one_screen) return labelled(indent, reason);
    const auto start = lead + compare::command_follows.size();
    auto text = labelled(indent, reason.substr(0, start));
    text.push_back(indent);
    for (auto rest = printable(reason.substr(start)); !rest.empty();) {
      const auto part = rest.substr(0, rest.find(" -a ", 1));
      if (text.back() != indent && display_width(text.back() + part) + 2 > m_screen.columns) {
        text.back() += " \\";
        text.push_back(indent + " ");
      }
      text.back() += part;
      rest.erase(0, part.size());
    }
    return text;
  }

  lines verdict_lines() const {
    const auto& result = *m_result;
    std::string verdict = name(result.verdict());
    std::ranges::transform(verdict, verdict.begin(), ::toupper);
    const auto mood = std::array{tone::bad, tone::good, tone::plain,
                                 tone::doubtful}[static_cast<std::size_t>(result.verdict())];
    lines top = labelled(verdict + "  ", tally_phrase(result));
    top[0].replace(0, verdict.size(), emphasised(verdict, mood, m_screen));
    return top;
  }

  lines header() const {
    const auto& result = *m_result;
    auto top = verdict_lines();
    if (!result.unfinished.empty()) {
      append(top, labelled("Not finished: ", split(result.unfinished, '\n').front()));
    }
    for (const auto one : results::both_sides) {
      top.push_back(padded(name(one), 8, alignment::left) +
                    shortened(printable(side_phrase(result.sides[one])), m_screen.columns - 8));
    }
    const auto& [base, target] = result.sides;
    const bool one_machine =
        target.machine.empty() || base.machine.empty() || base.machine == target.machine;
    append(top, labelled("ran on  ", one_machine ? std::max(base.machine, target.machine)
                                                 : base.machine + "; then " + target.machine));
    if (result.rounds() > 0) {
      top.push_back(shortened(
          formatted("raced   {} in {} on {}, threshold {}", counted(result.rounds(), "round"),
                    format_duration(result.seconds), printable(machine_phrase(result.hardware)),
                    format_percent(result.threshold)),
          m_screen.columns));
    }
    if (result.kind == compare::source::files)
      append(top, labelled("metric  ", metrics_phrase(result.by_importance())));
    if (!m_one_screen) append(top, labelled("mean    ", means()));
    for (const auto& warning : result.warnings) {
      const auto first = top.size();
      append(top, labelled("Warning: ", warning));
      if (top.size() > first)
        top[first].replace(0, 8, emphasised("Warning:", tone::doubtful, m_screen));
    }
    return top;
  }

  std::string means() const {
    lines parts;
    for (const auto& [suite, mean] : m_result->geometric_means()) {
      parts.push_back((m_result->suites.size() == 1 ? "" : suite + " ") + format_change(mean));
    }
    return parts.empty() ? "" : join(parts, ", ") + " (geometric)";
  }

  lines footer() const {
    const auto& notes = m_result->notes;
    const auto shown = m_one_screen ? std::min(notes.size(), most_notes) : notes.size();
    lines bottom{""};
    for (std::size_t note = 0; note < shown; ++note)
      append(bottom, labelled("Note: ", notes[note]));
    if (m_result->folder.empty()) {
      append(bottom, labelled("", m_result->method));
      return bottom;
    }
    const auto unseen = notes.size() - shown;
    bottom.push_back(formatted("Report{}: {}/COMPARISON.md",
                               unseen == 0 ? "" : ", with " + counted(unseen, "more note"),
                               printable(m_result->folder)));
    return bottom;
  }

  /// The room that the screen leaves for names. On one screen, the intervals go if it is too
  /// little.
  std::size_t fit(table& rows) const {
    const auto room_for_names = [&] {
      const auto widths = rows.column_widths();
      const auto others = std::accumulate(widths.begin(), widths.end(), 2 * (widths.size() - 1));
      return m_screen.columns - std::min(m_screen.columns, others - widths[1]);
    };
    const auto least = m_one_screen ? std::min(narrowest_name, rows.column_widths()[1]) : 5;
    const bool no_intervals =
        std::ranges::all_of(rows.rows, [](const auto& row) { return row.back().empty(); });
    if (no_intervals || room_for_names() < least) {
      rows.headings.pop_back();
      for (auto& row : rows.rows) row.pop_back();
    }
    return std::max<std::size_t>(room_for_names(), m_one_screen ? 12 : 5);
  }

  /// The headings, then each state's lines.
  std::vector<lines> table_lines(const state_list& states) const {
    table rows{.headings = {"", "state", "base", "target", "change", "interval"}};
    for (const auto* state : states) {
      rows.rows.push_back({status_phrase(state->status) + (state->accepted ? ", accepted" : ""),
                           printable(m_name(*state)),
                           value_phrase(state->value.base, state->metric.unit),
                           value_phrase(state->value.target, state->metric.unit),
                           change_phrase(*state), interval_phrase(*state)});
    }
    const auto room = fit(rows);
    const auto status_width = rows.column_widths()[0] + 2;
    std::vector<lines> text(1);
    for (auto& row : rows.rows) {
      if (m_one_screen) row[1] = shortened(row[1], room);
      // With no report to turn to, a long name stays whole, above its figures.
      const bool is_long = display_width(row[1]) > room;
      text.push_back(labelled(padded(row[0], status_width, alignment::left),
                              is_long ? std::exchange(row[1], "") : ""));
    }
    const auto plain = rows.plain_lines(2);
    text[0] = {plain[0]};
    for (std::size_t i = 0; i < states.size(); ++i) {
      auto& own = text[i + 1];
      if (own.empty()) {
        own = {plain[i + 1]};
      } else if (plain[i + 1].size() > status_width) {
        own.push_back(std::string(status_width, ' ') + plain[i + 1].substr(status_width));
      }
      const auto& word = rows.rows[i][0];
      own[0].replace(0, word.size(), emphasised(word, tone_of(*states[i]), m_screen));
    }
    return text;
  }

  lines state_lines(const state_list& states) const {
    if (states.empty()) return {};
    const auto rows = table_lines(states);
    const std::string indent(m_one_screen ? 2 : rows[0][0].find("state") + 2, ' ');
    lines text{"", rows[0][0]};
    std::size_t sharing = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      const auto& state = *states[i];
      append(text, rows[i + 1]);
      // A run of states with one reason gives it once, after the last.
      ++sharing;
      if (i + 1 == states.size() || states[i + 1]->reason != state.reason) {
        const bool says_count = sharing > 1 && !m_one_screen && !state.reason.empty();
        append(text, reason_lines(indent, (says_count ? formatted("these {}, ", sharing) : "") +
                                              state.reason));
        sharing = 0;
      }
      append(text, labelled(indent, tail_phrase(state)));
      append(text, labelled(indent, others_phrase(state)));
    }
    return text;
  }

  /// Every state if they all fit, else those that need attention.
  lines body(std::size_t room) const {
    auto states = m_result->by_importance();
    std::erase_if(states, [&](const auto* state) { return m_result->hides(*state); });
    const auto hidden = labelled("", hidden_phrase(*m_result));
    if (m_lists_all || states.size() < room) {
      auto all = state_lines(states);
      append(all, hidden);
      if (m_lists_all || all.size() <= room) return all;
    }
    const auto plain = std::erase_if(states, [](const auto* state) {
      return state->status == status::same && !state->tail && state->others.empty();
    });
    if (m_one_screen) return as_many_as_fit(states, room);
    const auto skips = shared_skips(states);
    std::erase_if(states, [](const auto* state) { return state->is_skipped_by_both(); });
    auto text = state_lines(states);
    if (!skips.empty()) text.emplace_back();
    append(text, skips);
    if (plain > 0 || !skips.empty())
      append(text, {"", formatted("--all lists each of the {} states.", m_result->states.size())});
    append(text, hidden);
    return text;
  }

  /// The states that both sides skipped, counted by benchmark and reason.
  lines shared_skips(const state_list& states) const {
    std::map<std::pair<std::string, std::string>, state_list> groups;
    for (const auto* state : states) {
      if (state->is_skipped_by_both())
        groups[{state->id.benchmark, state->reason}].push_back(state);
    }
    lines text;
    for (const auto& [key, members] : groups) {
      const auto which = members.size() == 1
                             ? m_name(*members[0])
                             : formatted("{} states of {}", members.size(), key.first);
      append(text, labelled("skipped  ", which + ", " + key.second));
    }
    return text;
  }

  lines as_many_as_fit(state_list states, std::size_t room) const {
    const auto notable = states.size();
    for (states.resize(std::min(notable, room));; states.pop_back()) {
      auto text = state_lines(states);
      if (states.size() < notable) {
        text.push_back(formatted("and {} more in the report", notable - states.size()));
      }
      if (text.size() <= room || states.empty()) return text;
    }
  }

  const comparison* m_result;
  terminal m_screen;
  state_namer m_name;
  bool m_lists_all;
  bool m_one_screen;
};
}  // namespace

std::string terminal_view(const comparison& result, const terminal& screen, extent listing) {
  return view(result, screen, listing).text();
}
}  // namespace photofinish::report
