#include "report/markdown_parts.hpp"
#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::report {
namespace {
using compare::calibration;

std::string two_digit_percent(double fraction) {
  return fraction < 0.1 ? formatted("{:.2g}%", fraction * 100)
                        : formatted("{:.0f}%", fraction * 100);
}

const char* headline(const calibration& result) {
  return result.is_trustworthy() ? "TRUSTWORTHY" : "DOUBTFUL";
}

std::string conclusion(const calibration& result) {
  if (result.has_too_many_alarms()) return "false alarms are above the promised 5% here";
  if (result.lag_one.is_clearly_positive()) return "rounds are not independent here";
  return "nothing here contradicts the 5% false-alarm promise";
}

std::vector<std::pair<std::string, std::string>> findings(const calibration& result) {
  return {
      {"False alarms", formatted("{} of {} of identical code", result.races_with_false_alarm,
                                 counted(result.races, "race"))},
      {"Ended as same",
       formatted("{} of states, at a threshold of {}", format_percent(result.share_same),
                 format_percent(result.threshold))},
      {"Smallest change", formatted("{} in the median state; from {} to {}",
                                    two_digit_percent(result.median_state().smallest_change),
                                    two_digit_percent(result.states.front().smallest_change),
                                    two_digit_percent(result.states.back().smallest_change))},
      {"Lag-1 correlation", formatted("{:+.2f}, over {} of rounds", result.lag_one.value,
                                      counted(result.lag_one.pairs, "pair"))},
      {"Machine",
       formatted("{}, for {}", machine_phrase(result.hardware), format_duration(result.seconds))},
  };
}

table state_table(const calibration& result) {
  const auto& first_suite = result.states.front().suite;
  const bool one_suite = std::ranges::all_of(
      result.states, [&](const auto& state) { return state.suite == first_suite; });
  table rows{.headings = {"state", "time", "spread", "resolves", "alarms", "unresolved"}};
  for (const auto& state : result.states) {
    rows.rows.push_back({state_phrase(state.suite, state.id, one_suite), format_time(state.seconds),
                         two_digit_percent(state.spread), two_digit_percent(state.smallest_change),
                         std::to_string(state.false_alarms), std::to_string(state.unresolved)});
  }
  return rows;
}
}  // namespace

std::string terminal_view(const calibration& result, const terminal& screen) {
  auto text = formatted(
      "{}  {}\n\n",
      emphasised(headline(result), result.is_trustworthy() ? tone::good : tone::bad, screen),
      conclusion(result));
  for (const auto& [label, finding] : findings(result)) {
    text += padded(label, 19, alignment::left) + printable(finding) + "\n";
  }

  constexpr std::ptrdiff_t rows_at_each_end = 6;
  constexpr std::size_t figures_width = 50;
  auto states = state_table(result);
  auto& rows = states.rows;
  for (auto& row : rows) {
    row[0] = shortened(row[0], std::max(screen.columns, figures_width + 12) - figures_width);
  }
  if (const auto hidden = std::ssize(rows) - 2 * rows_at_each_end; hidden > 1) {
    rows.erase(rows.begin() + rows_at_each_end + 1, rows.end() - rows_at_each_end);
    rows[rows_at_each_end] = {formatted("({} more)", hidden), "", "", "", "", ""};
  }
  return text + "\n" + join(states.plain_lines(1), "\n") + "\n";
}

std::string markdown_view(const calibration& result) {
  auto text = formatted("# Calibration\n\n**{}:** {}.\n\n", headline(result), conclusion(result));
  text += markdown::bullets(findings(result));
  for (const auto& note : result.notes) text += "- " + markdown_text(note) + "\n";
  return text + "\n" + state_table(result).markdown();
}
}  // namespace photofinish::report
