#include "compare/files/compare_files.hpp"

#include "compare/files/metric_choice.hpp"
#include "compare/files/state_verdict.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace photofinish::compare {
namespace {
void add_warnings(comparison& result, const std::vector<file_suite>& suites,
                  const file_settings& settings) {
  std::set<std::string> said;
  const auto warn = [&](const std::string& text) {
    if (said.insert(text).second) result.warnings.push_back(text);
  };
  for (const auto& suite : suites) {
    if (!settings.ignore_machines) std::ranges::for_each(machine_differences(suite), warn);
    for (const auto one : results::both_sides) {
      for (const auto& file : suite.runs[one]) {
        for (const auto& warning : file.warnings) warn(file.path + ": " + warning);
      }
    }
  }
  if (std::ranges::any_of(result.states, &state_comparison::implausible)) {
    warn("A speed-up goes beyond the GPU's peak bandwidth, and is marked implausible.");
  }
  const auto lost = std::ranges::count_if(result.states, [](const auto& state) {
    return state.value.base && !state.value.target && !state.is_broken();
  });
  if (lost > 0)
    warn(formatted("The target did not measure {} that base did.", counted(lost, "state")));
}

state_question question_for(const file_settings& settings, const results::metric* metric) {
  state_question question{.threshold = settings.judging.smallest_change()};
  if (metric != nullptr) {
    const bool higher = settings.better.value_or(metric->better) == results::direction::higher;
    question.metric = {.name = metric->name,
                       .unit = metric->unit,
                       .better = higher ? results::direction::higher : results::direction::lower};
  } else if (settings.better == results::direction::higher) {
    throw bad_input("--better higher needs a --metric other than time");
  }
  return question;
}
}  // namespace

comparison compare_files(const std::vector<file_suite>& suites, const file_settings& settings) {
  const auto* metric = metric_meant_by(settings.metric, suites);
  const auto question = question_for(settings, metric);
  judge rule(settings.judging);
  std::vector<std::vector<matched_state>> matched;
  std::size_t total = 0;
  for (const auto& suite : suites) {
    for (const auto& state : matched.emplace_back(match_states(suite)))
      teach(rule, state, question);
    total += matched.back().size();
  }

  comparison result{
      .kind = source::files, .method = rule.method(), .threshold = question.threshold};
  result.states.reserve(total);
  for (std::size_t suite = 0; suite < suites.size(); ++suite) {
    result.suites.push_back({.name = suites[suite].name});
    for (const auto& state : matched[suite]) {
      result.states.emplace_back(verdict_on(rule, state, question)).suite = suites[suite].name;
    }
  }
  if (metric != nullptr &&
      settings.better.value_or(metric->better) == results::direction::unknown) {
    result.warnings.push_back(
        formatted("The files do not say which way '{}' is better, so lower is assumed; --better "
                  "higher says otherwise.",
                  metric->name));
  }
  add_warnings(result, suites, settings);
  if (std::ranges::none_of(result.states, [](const auto& state) {
        return state.is_regression() || (state.value.base && state.value.target);
      })) {
    result.unfinished = "no state was measured on both sides";
  }
  return result;
}
}  // namespace photofinish::compare
