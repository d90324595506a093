#include "report/markdown_parts.hpp"

#include "report/explanation.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <ranges>

namespace photofinish::report::markdown {
namespace {
using compare::comparison;
using compare::state_comparison;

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
}  // namespace

states_by_suite grouped(const comparison& result) {
  states_by_suite suites;
  for (const auto& suite : result.suites) suites[suite.name];
  for (const auto& state : result.states) suites[state.suite].push_back(&state);
  return suites;
}

std::string metrics_of(const state_list& states) { return metrics_phrase(states, false); }

std::string status_cell(const state_comparison& state) {
  return status_phrase(state.status) + (state.implausible ? " (implausible)" : "") +
         (state.accepted ? " (accepted)" : "");
}

std::string remarks_on(const state_comparison& state) {
  strings parts{state.reason, tail_phrase(state), others_phrase(state)};
  std::erase(parts, "");
  return join(parts, "; ");
}

std::string bullet(const std::string& label, const std::string& markdown) {
  return formatted("- **{}:** {}\n", label, markdown);
}

std::string bullets(const std::vector<std::pair<std::string, std::string>>& facts) {
  std::string text;
  for (const auto& [label, fact] : facts) text += bullet(label, markdown_text(fact));
  return text;
}

std::string opening(const comparison& result) {
  const auto& target = result.sides.target;
  const bool in_progress = target.label.starts_with("working tree");
  auto text =
      formatted("# Benchmark Comparison: {} vs {}{}\n\n**Verdict: {}.** {}.\n\n",
                brief(result.sides.base.label), brief(target.label), in_progress ? " (WIP)" : "",
                name(result.verdict()), markdown_text(tally_phrase(result)));
  if (!result.unfinished.empty())
    text += "**Not finished:** " + brief(result.unfinished, 2000) + "\n\n";
  for (const auto& warning : result.warnings | std::views::take(10)) {
    text += "**Warning:** " + brief(warning) + "\n\n";
  }
  text += bullet("Primary metrics", brief(metrics_phrase(result.by_importance())));
  text += bullet("Δ", "(target − main) / main");
  text += bullet("Significance", brief(result.method, 1000));
  if (result.kind == compare::source::race) text += hardware_bullets(result.hardware);
  if (const auto& pull = result.pull_request) text += bullet("Pull request", brief(pull->url));
  return text + commit_bullet("Main", result.sides.base) + commit_bullet("Target", target);
}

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

std::string abridged_report(const comparison& result, std::size_t most_bytes) {
  std::string ending = "\n## Notes\n\n";
  for (const auto& note : result.notes | std::views::take(5)) ending += "- " + brief(note) + "\n";
  ending += "- To repeat this: " + markdown_code(shortened(result.command, 1000)) + "\n";

  auto text =
      opening(result) + summary(result, grouped(result), 20) +
      explanation_markdown(result, most_bytes / 4) +
      "\n## States, most important first\n\n"
      "| status | state | main | target | Δ | interval | notes |\n|---|---|--:|--:|--:|--:|---|\n";
  constexpr std::size_t room_to_count_the_rest = 200;
  const auto room = most_bytes - std::min(most_bytes, ending.size() + room_to_count_the_rest);
  // Only a file made to be strange has such a heading; the limit holds even so.
  if (text.size() > room / 2) text.resize(text.rfind('\n', room / 2) + 1);

  const state_namer namer(result);
  std::size_t shown = 0;
  for (const auto* state : result.by_importance()) {
    if (result.hides(*state)) continue;
    const auto row = formatted(
        "| {} | {} | {} | {} | {} | {} | {} |\n", status_cell(*state), brief(namer(*state), 200),
        brief(value_phrase(state->value.base, state->metric.unit)),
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
}  // namespace photofinish::report::markdown
