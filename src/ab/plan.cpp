#include "ab/plan.hpp"

#include "ab/touched_suites.hpp"
#include "report/markdown_parts.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "support/version.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using labelled_lines = std::vector<std::pair<std::string, std::string>>;

constexpr std::size_t most_named = 12;

double seconds_wanted(const plan& planned) {
  double total = 0;
  for (const auto& suite : planned.suites) {
    total += suite.seconds.value_or(0) / static_cast<double>(suite.shards);
  }
  return total;
}

bool knows_every_time(const plan& planned) {
  return std::ranges::all_of(planned.suites, [](auto& suite) { return suite.seconds.has_value(); });
}

std::string suite_phrase(const planned_suite& suite) {
  auto text = formatted("{}: {}", suite.name, suite.coverage);
  if (suite.states) text += ", " + counted(*suite.states, "state");
  if (suite.seconds) {
    const auto time = format_duration(*suite.seconds);
    text += suite.was_timed ? ", " + time + " last time" : ", roughly " + time;
  }
  return text + (suite.reason.empty() ? "" : "; raced because " + suite.reason);
}

std::string time_phrase(const plan& planned) {
  const auto budget = format_duration(planned.budget);
  auto text = formatted("about {} of racing", format_duration(planned.race_seconds()));
  if (seconds_wanted(planned) > planned.budget) {
    text = formatted("the budget of {}, which is short of the {} that it needs; raise --budget",
                     budget, format_duration(seconds_wanted(planned)));
  } else if (!knows_every_time(planned)) {
    text = formatted("up to the budget of {}, since not every suite has been built or raced here",
                     budget);
  }
  if (planned.build_command.empty()) return text;
  return text + (planned.last_build_seconds
                     ? formatted(". The builds come first, and took {} last time",
                                 format_duration(*planned.last_build_seconds))
                     : ". The builds come first, and have not been timed here");
}

labelled_lines lines_of(const plan& planned) {
  labelled_lines lines;
  for (const auto one : results::both_sides) {
    lines.emplace_back(name(one), report::side_phrase(planned.sides[one]));
  }
  if (!planned.build_command.empty()) {
    lines.emplace_back("build", planned.targets.empty() ? planned.build_command
                                                        : some_of(planned.targets, most_named));
  }
  for (const auto& suite : planned.suites) lines.emplace_back("suite", suite_phrase(suite));
  if (!planned.left_out.empty())
    lines.emplace_back("not run", some_of(planned.left_out, most_named));
  if (!planned.spread.empty()) lines.emplace_back("spread", planned.spread);
  lines.emplace_back("time", time_phrase(planned));
  for (const auto& note : planned.notes) lines.emplace_back("note", note);
  if (planned.runs_foreign_code) {
    lines.emplace_back("beware", "This runs the pull request's code, with your rights.");
  }
  return lines;
}
}  // namespace

double plan::race_seconds() const {
  return knows_every_time(*this) ? std::min(seconds_wanted(*this), budget) : budget;
}

std::string terminal_view(const plan& planned, const terminal& screen) {
  auto text = report::emphasised("PLAN", report::tone::plain, screen) + "\n";
  for (const auto& [label, words] : lines_of(planned)) {
    text += report::paragraph(formatted("{:8}", label), words, screen);
  }
  return text;
}

std::string markdown_view(const plan& planned) {
  return "# Plan\n\n" + report::markdown::bullets(lines_of(planned));
}

std::string json_view(const plan& planned) {
  json root{{"schema", "photofinish.plan/1"}, {"version", version()}};
  for (const auto one : results::both_sides) {
    root[name(one)] = {{"label", planned.sides[one].label}, {"sha", planned.sides[one].sha}};
  }
  root["targets"] = planned.targets;
  root["suites"] = json::array();
  for (const auto& suite : planned.suites) {
    root["suites"].push_back({{"name", suite.name},
                              {"reason", suite.reason},
                              {"coverage", suite.coverage},
                              {"states", or_null(suite.states)},
                              {"seconds", or_null(suite.seconds)},
                              {"was_timed", suite.was_timed}});
  }
  root["left_out"] = planned.left_out;
  root["shards"] = planned.shards;
  root["race_seconds"] = planned.race_seconds();
  root["last_build_seconds"] = or_null(planned.last_build_seconds);
  root["notes"] = planned.notes;
  return json_text(root, 2) + "\n";
}
}  // namespace photofinish::ab
