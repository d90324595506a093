#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace photofinish::report {
namespace {
using compare::comparison;
using compare::side;
using compare::state_comparison;
using strings = std::vector<std::string>;
using state_list = std::vector<const state_comparison*>;

constexpr std::size_t most_top_changes = 10;
// GitHub counts characters, of which there are no more than bytes.
constexpr std::size_t longest_comment = 65'536;
constexpr std::size_t shortest_row = 20;

/// Distinct strings, in the order of their first use.
struct first_uses {
  strings items;
  std::set<std::string> seen;

  void add(const std::string& item) {
    if (seen.insert(item).second) items.push_back(item);
  }
};

std::string bullet(const std::string& label, const std::string& markdown) {
  return formatted("- **{}:** {}\n", label, markdown);
}

using states_by_suite = std::map<std::string, state_list>;

states_by_suite grouped(const comparison& result) {
  states_by_suite suites;
  for (const auto& suite : result.suites) suites[suite.name];
  for (const auto& state : result.states) suites[state.suite].push_back(&state);
  return suites;
}

std::string metrics_of(const state_list& states) { return metrics_phrase(states, false); }

/// Escaped, and bounded so that no one name can crowd out the rest.
std::string brief(const std::string& text, std::size_t most = 300) {
  return markdown_text(shortened(text, most));
}

std::string commit_bullet(const char* label, const compare::side_description& described) {
  auto text = brief(described.label);
  if (!described.machine.empty()) text += ", on " + brief(described.machine);
  if (!described.sha.empty()) text += ", at " + markdown_code(described.sha);
  if (!described.uncommitted_hash.empty()) {
    text += " with uncommitted changes, tree " + markdown_code(described.uncommitted_hash);
  }
  return bullet(label, text);
}

std::string hardware_bullets(const results::machine& hardware) {
  const auto& gpu = hardware.gpu;
  return bullet("GPU",
                gpu ? markdown_text(formatted("{} (index {}), driver {}, CUDA {}", gpu->name,
                                              gpu->index, gpu->driver_version, gpu->cuda_version))
                    : "none used") +
         bullet("CPU", markdown_text(
                           formatted("{} ({}), {}, {}", hardware.cpu_name, hardware.cpu_vendor,
                                     counted(hardware.cpu_cores, "core"), hardware.architecture)));
}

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

std::string opening(const comparison& result) {
  const auto& target = result.sides.target;
  const bool in_progress = target.label.starts_with("working tree");
  auto text = formatted("# Benchmark Comparison: {} vs {}{}\n\n**Verdict: {}.** {}.\n\n",
                        brief(result.sides.base.label), brief(target.label),
                        in_progress ? " (WIP)" : "", name(result.verdict()), tally_phrase(result));
  if (!result.unfinished.empty())
    text += "**Not finished:** " + brief(result.unfinished, 2000) + "\n\n";
  for (const auto& warning : result.warnings | std::views::take(10)) {
    text += "**Warning:** " + brief(warning) + "\n\n";
  }
  text += bullet("Primary metrics", brief(metrics_phrase(result.by_importance())));
  text += bullet("Δ", "(target − main) / main");
  text += bullet("Significance", brief(result.method, 1000));
  if (result.kind == compare::source::race) text += hardware_bullets(result.hardware);
  return text + commit_bullet("Main", result.sides.base) + commit_bullet("Target", target);
}

/// Of more suites than `most`, those with the most changes.
std::string summary(const comparison& result, const states_by_suite& states, std::size_t most) {
  const auto changes = [&](const std::string& suite) {
    return std::ranges::count_if(states.at(suite), &state_comparison::is_change);
  };
  strings names;
  for (const auto& suite : result.suites) names.push_back(suite.name);
  if (names.size() > most) std::ranges::stable_sort(names, std::greater{}, changes);

  const auto means = result.geometric_means();
  table suites{.headings = {"Benchmark Suite", "Primary metric", "# Configs",
                            "# Meaningful Changes", "Geometric mean"}};
  for (const auto& suite : names | std::views::take(std::min(most, names.size()))) {
    suites.rows.push_back({shortened(suite, 80), shortened(metrics_of(states.at(suite)), 40),
                           std::to_string(states.at(suite).size()), std::to_string(changes(suite)),
                           means.contains(suite) ? format_change(means.at(suite)) : ""});
  }
  const auto rest = names.size() - suites.rows.size();
  return "\n## Summary\n\n" + suites.markdown() +
         (rest > 0 ? "\nAnd " + counted(rest, "more suite") + ".\n" : "");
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
  table top{.headings = {"Suite / bench", "axes", "metric", "main", "target", "Δ", "noise"}};
  for (const auto* state : changed) {
    top.rows.push_back({state->suite + " / " + state->id.benchmark,
                        describe_axes(namer.id_to_show(*state)), metric_phrase(state->metric),
                        value_phrase(state->value.base, state->metric.unit),
                        value_phrase(state->value.target, state->metric.unit),
                        change_phrase(*state), noise_phrase(*state)});
  }
  return formatted("\n## Top {} Changes\n\n{}", changed.size(), top.markdown());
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
                            const state_list& states) {
  keyed_table rows;
  for (const auto* state : states) {
    rows.add_row();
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
    set("status", status_phrase(state.status));
  }
  return rows.finish().markdown();
}

std::string suite_tables(const comparison& result, const state_namer& namer,
                         const std::string& suite, const state_list& all) {
  first_uses benchmarks;
  std::map<std::string, state_list> states;
  for (const auto* state : all) {
    if (result.hides(*state)) continue;
    benchmarks.add(state->id.benchmark);
    states[state->id.benchmark].push_back(state);
  }
  auto text = formatted("\n## Suite {}\n", markdown_text(suite));
  for (const auto& benchmark : benchmarks.items) {
    text += formatted("\n### {} ({})\n\n{}", markdown_text(benchmark),
                      markdown_text(metrics_of(states[benchmark])),
                      benchmark_table(result, namer, states[benchmark]));
  }
  return text;
}

std::string remarks_on(const state_comparison& state) {
  strings parts{state.reason, tail_phrase(state), others_phrase(state)};
  std::erase(parts, "");
  return join(parts, "; ");
}

std::string remark_bullets(const comparison& result, bool broken) {
  const state_namer namer(result);
  std::string text;
  for (const auto* state : result.by_importance()) {
    const auto remarks = remarks_on(*state);
    if (state->is_broken() != broken || remarks.empty() || result.hides(*state)) continue;
    text +=
        formatted("- **{}** {}: {}\n", state->tail ? "tail moved" : status_phrase(state->status),
                  markdown_text(state_phrase(state->suite, namer.id_to_show(*state), false)),
                  markdown_text(remarks));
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
  if (const auto failures = remark_bullets(result, true); !failures.empty()) {
    text += "\n## Failures\n\n" + failures;
  }
  text += top_changes(result);
  const state_namer namer(result);
  for (const auto& suite : result.suites)
    text += suite_tables(result, namer, suite.name, suites.at(suite.name));

  text += "\n## Notes\n\n";
  for (const auto& note : result.notes) text += "- " + markdown_text(note) + "\n";
  if (const auto hidden = hidden_phrase(result); !hidden.empty()) text += "- " + hidden + ".\n";
  text += remark_bullets(result, false);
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

/// One table of as many states as fit, without padding.
std::string abridged_report(const comparison& result) {
  std::string ending = "\n## Notes\n\n";
  for (const auto& note : result.notes | std::views::take(5)) ending += "- " + brief(note) + "\n";
  ending += "- To repeat this: " + markdown_code(shortened(result.command, 1000)) + "\n";

  auto text =
      opening(result) + summary(result, grouped(result), 20) +
      "\n## States, most important first\n\n"
      "| status | state | main | target | Δ | interval | notes |\n|---|---|--:|--:|--:|--:|---|\n";
  constexpr std::size_t room_to_count_the_rest = 200;
  const auto room =
      longest_comment - std::min(longest_comment, ending.size() + room_to_count_the_rest);
  // Only a file made to be strange has such a heading; the limit holds even so.
  if (text.size() > room / 2) text.resize(text.rfind('\n', room / 2) + 1);

  const state_namer namer(result);
  std::size_t shown = 0;
  for (const auto* state : result.by_importance()) {
    if (result.hides(*state)) continue;
    const auto row = formatted(
        "| {} | {} | {} | {} | {} | {} | {} |\n", status_phrase(state->status),
        brief(namer(*state), 200), brief(value_phrase(state->value.base, state->metric.unit)),
        brief(value_phrase(state->value.target, state->metric.unit)), change_phrase(*state),
        interval_phrase(*state), brief(remarks_on(*state), 200));
    if (text.size() + row.size() > room) break;
    text += row;
    ++shown;
  }
  if (shown < result.states.size()) {
    text += formatted("\n{} not shown here. The HTML, JSON and CSV reports have every state.\n",
                      counted(result.states.size() - shown, "more state"));
  }
  return text + ending;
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
