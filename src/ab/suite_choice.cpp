#include "ab/suite_choice.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using workspace::suite_config;

void keep_named(suite_list& suites, const std::vector<std::string>& wanted) {
  std::vector<std::string> names(suites.size());
  std::ranges::transform(suites, names.begin(), &suite_config::name);
  for (const auto& name : wanted) {
    if (std::ranges::count(names, name) == 0) throw bad_input(not_among("suite", name, names));
  }
  std::erase_if(suites, [&](const suite_config& suite) {
    return std::ranges::count(wanted, suite.name) == 0;
  });
}

void keep_touched(suite_choice& chosen, const change& raced, const repo::checkout& store) {
  suite_list touched;
  std::vector<std::string> left_out;
  for (const auto& suite : chosen.suites) {
    if (suite.paths.empty() ||
        store.differs_under(suite.paths, raced.commits.base, raced.commits.target)) {
      touched.push_back(suite);
    } else {
      left_out.push_back(suite.name);
    }
  }
  if (touched.empty()) {
    chosen.notes.emplace_back("No suite's paths changed, so all of them were raced.");
  } else if (!left_out.empty()) {
    chosen.notes.push_back(
        formatted("Not raced, since their paths did not change: {}.", join(left_out, ", ")));
    chosen.suites = std::move(touched);
    chosen.left_out = std::move(left_out);
  }
}
}  // namespace

bool needs_configuring(const request& /*asked*/, const change& /*raced*/) { return false; }

suite_choice choose_suites(const request& asked, const change& raced, const builds& places) {
  suite_choice chosen{.suites = raced.config.suites};
  const auto& benchmarks = asked.race.benchmarks;
  if (!asked.suites.empty()) {
    keep_named(chosen.suites, asked.suites);
  } else if (!raced.commits.base.empty() && benchmarks.empty()) {
    keep_touched(chosen, raced, places.of(results::side::target).checkout());
  }
  // To -b, a plain command is one benchmark with its suite's name.
  std::erase_if(chosen.suites, [&](const suite_config& suite) {
    return !suite.command.empty() && !benchmarks.empty() &&
           std::ranges::count(benchmarks, suite.name) == 0;
  });
  return chosen;
}

suite_choice with_globs_resolved(suite_choice chosen, const request& /*asked*/,
                                 const change& /*raced*/, const builds& /*places*/) {
  return chosen;
}
}  // namespace photofinish::ab
