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
using compare::comparison;
using compare::side;
using compare::state_comparison;
using strings = std::vector<std::string>;
using state_list = std::vector<const state_comparison*>;

constexpr std::size_t most_top_changes = 10;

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

state_list states_of(const comparison& result, const std::string& suite) {
  state_list states;
  for (const auto& state : result.states) {
    if (state.suite == suite) states.push_back(&state);
  }
  return states;
}

std::string metrics_of(const state_list& states) {
  first_uses metrics;
  for (const auto* state : states) metrics.add(metric_phrase(state->timer));
  return metrics.items.empty() ? "none" : join(metrics.items, ", ");
}

std::string commit_bullet(const char* label, const compare::side_description& described) {
  auto text = markdown_text(described.label);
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

std::string coverage_bullet(const comparison& result, const compare::suite_description& suite) {
  first_uses axes;
  std::map<std::string, first_uses> values;
  for (const auto* state : states_of(result, suite.name)) {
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
                        markdown_text(result.sides.base.label), markdown_text(target.label),
                        in_progress ? " (WIP)" : "", name(result.verdict()), tally_phrase(result));
  if (!result.unfinished.empty()) {
    text += "**Not finished:** " + markdown_text(result.unfinished) + "\n\n";
  }
  text += bullet("Primary metrics", metrics_of(result.by_importance()) + "; lower is better");
  text += bullet("Δ", "(target − main) / main");
  text += bullet("Significance",
                 formatted("a paired sequential test over rounds of fresh processes. A change is "
                           "beyond chance and at least {} (and 0.25 µs of GPU time); `same` is "
                           "shown to be within that. Identical code reports any change in at most "
                           "5% of races",
                           format_percent(result.threshold)));
  text += hardware_bullets(result.hardware);
  text += commit_bullet("Main", result.sides.base) + commit_bullet("Target", target);
  for (const auto& suite : result.suites) text += coverage_bullet(result, suite);
  return text;
}

std::string summary(const comparison& result) {
  table suites{
      .headings = {"Benchmark Suite", "Primary metric", "# Configs", "# Meaningful Changes"}};
  for (const auto& suite : result.suites) {
    const auto states = states_of(result, suite.name);
    suites.rows.push_back(
        {suite.name, metrics_of(states), std::to_string(states.size()),
         std::to_string(std::ranges::count_if(states, &state_comparison::is_change))});
  }
  return "\n## Summary\n\n" + suites.markdown();
}

std::string noise_phrase(const state_comparison& state) {
  const auto larger = std::max(state.noise.base, state.noise.target);
  return larger ? formatted("{:.2f}%", *larger * 100) : "";
}

std::string top_changes(const comparison& result) {
  auto changed = result.by_importance();
  std::erase_if(changed, [](const auto* state) { return !state->is_change(); });
  if (changed.empty()) return "\n## Top Changes\n\nNo state was found slower or faster.\n";
  std::ranges::stable_sort(changed, {},
                           [](const auto* state) { return -std::abs(state->delta.value_or(0)); });
  changed.resize(std::min(changed.size(), most_top_changes));

  table top{.headings = {"Suite / bench", "axes", "metric", "main", "target", "Δ", "noise"}};
  for (const auto* state : changed) {
    top.rows.push_back({state->suite + " / " + state->id.benchmark, describe_axes(state->id),
                        metric_phrase(state->timer), time_phrase(state->time.base),
                        time_phrase(state->time.target), change_phrase(*state),
                        noise_phrase(*state)});
  }
  return formatted("\n## Top {} Changes\n\n{}", changed.size(), top.markdown());
}

/// "2.95 TB/s", or "2.95 TB/s → 3.10 TB/s" where it moved.
std::string throughput_phrase(const state_comparison& state) {
  const auto rate = [&](side one) -> std::string {
    const double seconds = state.time[one].value_or(0);
    const auto amount = state.bytes[one] > 0 ? state.bytes[one] : state.elements[one];
    if (seconds <= 0 || amount == 0) return "";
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

std::string benchmark_table(const state_list& states) {
  first_uses axes;
  for (const auto* state : states) {
    for (const auto& axis : state->id.axes) axes.add(axis.name);
  }
  table rows{.headings = axes.items};
  rows.headings.insert(rows.headings.end(), {"main", "target", "Δ", "interval", "noise",
                                             "throughput", "rounds", "status"});
  for (const auto* state : states) {
    auto& row = rows.rows.emplace_back(axes.items.size());
    for (const auto& axis : state->id.axes) {
      row[std::ranges::find(axes.items, axis.name) - axes.items.begin()] = label(axis);
    }
    row.insert(row.end(), {time_phrase(state->time.base), time_phrase(state->time.target),
                           change_phrase(*state), interval_phrase(*state), noise_phrase(*state),
                           throughput_phrase(*state), std::to_string(state->observations.size()),
                           status_phrase(state->status)});
  }
  return rows.markdown();
}

std::string suite_tables(const comparison& result, const std::string& suite) {
  first_uses benchmarks;
  std::map<std::string, state_list> states;
  for (const auto* state : states_of(result, suite)) {
    benchmarks.add(state->id.benchmark);
    states[state->id.benchmark].push_back(state);
  }
  auto text = formatted("\n## Suite {}\n", markdown_text(suite));
  for (const auto& benchmark : benchmarks.items) {
    text += formatted("\n### {} ({})\n\n{}", markdown_text(benchmark),
                      metrics_of(states[benchmark]), benchmark_table(states[benchmark]));
  }
  return text;
}

std::string notes(const comparison& result) {
  std::string text = "\n## Notes\n\n";
  for (const auto& note : result.notes) text += "- " + markdown_text(note) + "\n";
  for (const auto* state : result.by_importance()) {
    const auto which = markdown_text(state_phrase(state->suite, state->id, false));
    if (!state->reason.empty()) {
      text += formatted("- **{}** {}: {}\n", status_phrase(state->status), which,
                        markdown_text(state->reason));
    }
    if (state->tail) text += formatted("- **tail moved** {}: {}\n", which, tail_phrase(*state));
  }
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
  auto text = opening(result) + summary(result) + top_changes(result);
  for (const auto& suite : result.suites) text += suite_tables(result, suite.name);
  return text + notes(result);
}
}  // namespace photofinish::report
