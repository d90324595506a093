#include "report/explanation.hpp"
#include "report/markdown_parts.hpp"
#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace photofinish::report {
namespace {
using namespace markdown;
using compare::comparison;
using compare::side;
using compare::state_comparison;

constexpr std::size_t most_top_changes = 10;
constexpr std::size_t shortest_row = 20;

/// Distinct strings, in the order of their first use.
struct first_uses {
  strings items;
  std::set<std::string> seen;

  void add(const std::string& item) {
    if (seen.insert(item).second) items.push_back(item);
  }
};

std::string coverage_bullet(const compare::suite_description& suite, const state_list& states) {
  first_uses axes;
  std::map<std::string, first_uses> values;
  for (const auto* state : states) {
    for (const auto& axis : state->id.axes) {
      axes.add(axis.name);
      values[axis.name].add(label(axis));
    }
  }
  std::string text = suite.skimmed ? "skim" : "full";
  if (!suite.arguments.empty()) text += ", with " + markdown_code(shell_line(suite.arguments));
  for (const auto& axis : axes.items) {
    text += markdown_text(formatted("; {} = {}", axis, join(values[axis].items, ", ")));
  }
  return bullet("Coverage of " + markdown_text(suite.name), text);
}

std::string noise_phrase(const state_comparison& state) {
  const auto larger = std::max(state.noise.base, state.noise.target);
  return larger ? formatted("{:.2f}%", *larger * 100) : "";
}

std::string top_changes(const comparison& result) {
  auto changed = result.by_importance();
  std::erase_if(changed,
                [&](const auto* state) { return !state->is_change() || result.hides(*state); });
  if (changed.empty()) return "\n## Top Changes\n\nNo state was found slower or faster.\n";
  changed.resize(std::min(changed.size(), most_top_changes));

  const state_namer namer(result);
  const bool names_suites = result.kind == compare::source::race || result.suites.size() > 1;
  table top{.headings = {"Suite / bench", "axes", "metric", "main", "target", "Δ", "noise"}};
  for (const auto* state : changed) {
    top.rows.push_back({(names_suites ? state->suite + " / " : "") + state->id.benchmark,
                        describe_axes(namer.id_to_show(*state)), metric_phrase(state->metric),
                        value_phrase(state->value.base, state->metric.unit),
                        value_phrase(state->value.target, state->metric.unit),
                        change_phrase(*state) + (state->implausible ? " (implausible)" : ""),
                        noise_phrase(*state)});
  }
  return formatted(
      "\n## Top {} Changes\n\n{}", changed.size(),
      (result.kind == compare::source::race ? top : top.without_empty_columns()).markdown());
}

/// "2.95 TB/s", or "2.95 TB/s → 3.10 TB/s" where it moved.
std::string throughput_phrase(const state_comparison& state) {
  const auto rate = [&](side one) -> std::string {
    const double seconds = state.value[one].value_or(0);
    const auto amount = state.bytes[one] > 0 ? state.bytes[one] : state.elements[one];
    if (seconds <= 0 || amount == 0 || !state.is_timed()) return "";
    return format_magnitude(static_cast<double>(amount) / seconds) +
           (state.bytes[one] > 0 ? "B/s" : "elem/s");
  };
  const auto before = rate(side::base);
  const auto after = rate(side::target);
  if (before.empty() || after.empty()) return before + after;
  const bool moved = state.is_change() || state.bytes.base != state.bytes.target ||
                     state.elements.base != state.elements.target;
  return moved ? before + " → " + after : after;
}

std::string benchmark_table(const comparison& result, const state_namer& namer,
                            const state_list& states, bool names_benchmarks) {
  keyed_table rows;
  for (const auto* state : states) {
    rows.add_row();
    if (names_benchmarks) rows.set("benchmark", "benchmark", state->id.benchmark);
    for (const auto& axis : namer.id_to_show(*state).axes)
      rows.set("axis " + axis.name, axis.name, label(axis));
  }
  for (std::size_t row = 0; row < states.size(); ++row) {
    const auto& state = *states[row];
    const auto set = [&](const char* heading, std::string cell) {
      rows.set_in_row(row, heading, heading, std::move(cell));
    };
    set("main", value_phrase(state.value.base, state.metric.unit));
    set("target", value_phrase(state.value.target, state.metric.unit));
    set("Δ", change_phrase(state));
    set("interval", interval_phrase(state));
    set("noise", noise_phrase(state));
    set("throughput", throughput_phrase(state));
    if (result.kind == compare::source::race)
      set("rounds", std::to_string(state.observations.size()));
    set("status", status_cell(state));
  }
  return rows.finish().without_empty_columns().markdown();
}

std::string suite_tables(const comparison& result, const state_namer& namer,
                         const std::string& suite, const state_list& all) {
  first_uses benchmarks;
  state_list without_axes;
  std::map<std::string, state_list> states;
  for (const auto* state : all) {
    if (result.hides(*state)) continue;
    if (state->id.axes.empty()) {
      without_axes.push_back(state);
    } else {
      benchmarks.add(state->id.benchmark);
      states[state->id.benchmark].push_back(state);
    }
  }
  auto text = formatted("\n## Suite {}\n", markdown_text(suite));
  if (!without_axes.empty()) text += "\n" + benchmark_table(result, namer, without_axes, true);
  for (const auto& benchmark : benchmarks.items) {
    text += formatted("\n### {} ({})\n\n{}", markdown_text(benchmark),
                      markdown_text(metrics_of(states[benchmark])),
                      benchmark_table(result, namer, states[benchmark], false));
  }
  return text;
}

std::string remark_bullets(const comparison& result, bool (*belongs)(const state_comparison&)) {
  const state_namer namer(result);
  std::string text;
  for (const auto* state : result.by_importance()) {
    const auto remarks = remarks_on(*state);
    if (!belongs(*state) || remarks.empty() || result.hides(*state)) continue;
    text +=
        formatted("- **{}** {}: {}\n", state->tail ? "tail moved" : status_phrase(state->status),
                  markdown_text(namer(*state)), markdown_text(remarks));
  }
  return text;
}

std::string whole_report(const comparison& result) {
  const auto suites = grouped(result);
  const bool raced = result.kind == compare::source::race;
  auto text = opening(result);
  for (const auto& suite : result.suites) {
    if (raced) text += coverage_bullet(suite, suites.at(suite.name));
  }
  text += summary(result, suites, result.suites.size());
  if (const auto failures =
          remark_bullets(result, [](const auto& state) { return state.is_broken(); });
      !failures.empty()) {
    text += "\n## Failures\n\n" + failures;
  }
  text += top_changes(result) + explanation_markdown(result, longest_comment);
  if (const auto moved = remark_bullets(result, moved_otherwise); !moved.empty()) {
    text += "\n## Other Metrics That Moved\n\n" + moved;
  }
  const state_namer namer(result);
  for (const auto& suite : result.suites)
    text += suite_tables(result, namer, suite.name, suites.at(suite.name));

  text += "\n## Notes\n\n";
  for (const auto& note : result.notes) text += "- " + markdown_text(note) + "\n";
  if (const auto hidden = hidden_phrase(result); !hidden.empty()) text += "- " + hidden + ".\n";
  text += remark_bullets(
      result, [](const auto& state) { return !state.is_broken() && !moved_otherwise(state); });
  if (!raced) return text + "- To repeat this comparison: " + markdown_code(result.command) + "\n";

  text += formatted("- {} in {}, builds aside; {} redone because another process used the GPU.\n",
                    counted(result.rounds(), "round"), format_duration(result.seconds),
                    result.redone_rounds);
  strings files(result.files.size());
  std::ranges::transform(result.files, files.begin(), markdown_code);
  return text + formatted("- To repeat this race: {}\n- Files, in {}: {}\n",
                          markdown_code(result.command), markdown_code(result.folder),
                          join(files, ", "));
}

}  // namespace

std::string markdown_view(const comparison& result) {
  const auto rows =
      std::ranges::count_if(result.states, [&](const auto& state) { return !result.hides(state); });
  if (static_cast<std::size_t>(rows) < longest_comment / shortest_row) {
    if (auto whole = whole_report(result); whole.size() <= longest_comment) return whole;
  }
  return abridged_report(result);
}
}  // namespace photofinish::report
