#include "ab/suite_choice.hpp"

#include "ab/glob_suites.hpp"
#include "ab/touched_suites.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "workspace/program_glob.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::side;
using workspace::cmake_model;
using workspace::program_glob;
using workspace::suite_config;

bool follows_the_change(const request& asked, const change& raced) {
  return asked.suites.empty() && !asked.all_suites && asked.race.benchmarks.empty() &&
         !raced.commits.base.empty();
}

bool answers_to(const suite_config& suite, const std::string& name) {
  return name == suite.name || (!name.empty() && name == suite.glob_name);
}

/// Before it is expanded, a glob answers to the name of any program that it could match.
bool may_answer_to(const suite_config& suite, const std::string& name) {
  const auto glob = program_glob::of(suite);
  return glob && glob->could_match_file(fs::path(name).filename());
}

suite_list named_among(suite_list suites, const std::vector<std::string>& wanted,
                       bool globs_are_open) {
  std::vector<std::string> names(suites.size());
  std::ranges::transform(suites, names.begin(), &suite_config::name);
  std::vector<std::string> kept;
  for (const auto& name : wanted) {
    const auto known = kept.size();
    bool is_settled = false;
    for (const auto& suite : suites) {
      if (!answers_to(suite, name)) continue;
      kept.push_back(suite.name);
      is_settled = is_settled || !suite.is_proposed;
    }
    if (is_settled) continue;
    for (const auto& suite : suites) {
      if (globs_are_open && may_answer_to(suite, name)) kept.push_back(suite.name);
    }
    if (kept.size() == known) throw bad_input(not_among("suite", name, names));
  }
  std::erase_if(suites,
                [&](const auto& suite) { return std::ranges::count(kept, suite.name) == 0; });
  return suites;
}

/// Until it is configured, the target's folder describes the commit that was last raced there.
std::optional<cmake_model> model_before_building(const change& raced, const builds& places) {
  const auto& target = places.of(side::target);
  if (raced.config.build.configure.empty()) return std::nullopt;
  return cmake_model::of(target.build_folder());
}

void warn_of_dropped_programs(suite_choice& chosen, const request& asked, const change& raced,
                              const builds& places) {
  for (const auto& suite : raced.config.suites) {
    if (!asked.suites.empty() &&
        std::ranges::count(chosen.suites, suite.name, &suite_config::glob_name) == 0) {
      continue;
    }
    if (const auto dropped = dropped_by_target(suite, places); !dropped.empty()) {
      chosen.warnings.push_back(formatted("Only base makes these programs of suite {}: {}.",
                                          suite.name, some_of(dropped)));
      progress::warn(printable(chosen.warnings.back()));
    }
  }
}

/// The other suites are chosen as if a pull request had added none.
suite_choice touched_apart(suite_list suites, const change& raced,
                           const workspace::side_folder& target, const cmake_model* model) {
  suite_list proposed;
  std::ranges::copy_if(suites, std::back_inserter(proposed), &suite_config::is_proposed);
  std::erase_if(suites, [](const auto& suite) { return suite.is_proposed; });
  auto chosen = touched_among(suites, raced, target, model);
  if (proposed.empty()) return chosen;
  auto more = touched_among(proposed, raced, target, model);
  std::ranges::move(more.suites, std::back_inserter(chosen.suites));
  chosen.reasons.merge(more.reasons);
  // Else its note would say that all suites were raced.
  if (more.left_out.empty()) return chosen;
  std::ranges::move(more.left_out, std::back_inserter(chosen.left_out));
  std::ranges::move(more.notes, std::back_inserter(chosen.notes));
  return chosen;
}
}  // namespace

bool needs_configuring(const request& asked, const change& raced) {
  const auto& suites = raced.config.suites;
  const bool ranks = follows_the_change(asked, raced) && suites.size() > 1;
  return !raced.config.build.configure.empty() &&
         std::ranges::any_of(suites, [&](const suite_config& suite) {
           return program_glob::of(suite) || (ranks && suite.paths.empty());
         });
}

suite_choice choose_suites(const request& asked, const change& raced, const builds& places,
                           bool is_configured) {
  const auto& target = places.of(side::target);
  // An earlier commit's model is a fair guess, but no ground to refuse a suite's name.
  const bool wants_model =
      needs_configuring(asked, raced) && (is_configured || asked.suites.empty());
  const auto model = wants_model ? model_before_building(raced, places) : std::nullopt;
  auto suites = raced.config.suites;
  if (model) suites = expanded_by_cmake(suites, target, *model);
  if (follows_the_change(asked, raced)) {
    return touched_apart(std::move(suites), raced, target, model ? &*model : nullptr);
  }

  if (!asked.suites.empty()) suites = named_among(std::move(suites), asked.suites, true);
  // To -b, a plain command is one benchmark with its suite's name.
  const auto& benchmarks = asked.race.benchmarks;
  std::erase_if(suites, [&](const suite_config& suite) {
    return !suite.command.empty() && !benchmarks.empty() &&
           std::ranges::count(benchmarks, suite.name) == 0;
  });
  const char* reason = "every suite was asked for";
  if (!benchmarks.empty()) reason = "it may hold a benchmark that -b names";
  if (!asked.suites.empty()) reason = "--suite names it";
  suite_choice chosen{.suites = std::move(suites)};
  for (const auto& suite : chosen.suites) chosen.reasons[suite.name] = reason;
  return chosen;
}

suite_choice with_globs_resolved(suite_choice chosen, const request& asked, const change& raced,
                                 const builds& places) {
  chosen.suites = expanded_from_files(chosen.suites, raced.config.suites, places);
  auto programs_wanted = asked.suites;
  // -b may have dropped a command that was named.
  std::erase_if(programs_wanted, [&](const std::string& name) {
    return std::ranges::any_of(raced.config.suites,
                               [&](const auto& suite) { return suite.name == name; }) &&
           std::ranges::none_of(chosen.suites,
                                [&](const auto& suite) { return answers_to(suite, name); });
  });
  if (!programs_wanted.empty()) {
    chosen.suites = named_among(std::move(chosen.suites), programs_wanted, false);
  }
  for (const auto& suite : chosen.suites) {
    const auto inherited = chosen.reasons.find(suite.glob_name);
    if (inherited != chosen.reasons.end()) chosen.reasons.emplace(suite.name, inherited->second);
  }
  if (raced.commits.base.empty()) return chosen;

  warn_of_dropped_programs(chosen, asked, raced, places);
  const auto model = cmake_model::of(places.of(side::target).build_folder());
  auto note = note_on_changed_benchmarks(chosen.suites, raced, places, model ? &*model : nullptr);
  if (!note.empty()) chosen.notes.push_back(std::move(note));
  return chosen;
}
}  // namespace photofinish::ab
