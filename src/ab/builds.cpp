#include "ab/builds.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::side;
using workspace::suite_config;

suite_list those_listed_in(const fs::path& source, suite_list suites) {
  try {
    const auto listed = workspace::read_config(source).suites;
    std::erase_if(suites, [&](const suite_config& suite) {
      return std::ranges::count(listed, suite.name, &suite_config::name) == 0;
    });
    return suites;
  } catch (const bad_input&) {
    return {};
  }
}
}  // namespace

builds::builds(const request& /*asked*/, const repo::repository& user,
               const workspace::cache& cache, change& raced)
    : m_change(&raced), m_target(user, cache.target_folder(), "target") {
  m_target.move_to(raced.commits.target);
  if (raced.commits.base.empty()) return;
  m_base.emplace(user, cache.base_folder(), "base").move_to(raced.commits.base);
}

const workspace::side_folder& builds::of(side one) const {
  return one == side::base && m_base ? *m_base : m_target;
}

void builds::configure_target(const results_folder& folder) const {
  m_target.configure(m_change->config.build, m_change->config.suites,
                     folder.build_log(side::target));
}

void builds::build_side(side one, const suite_list& suites, const results_folder& folder) const {
  const auto& steps = m_change->config.build;
  if (!steps.command.empty()) {
    progress::say(formatted("Building {}: {}", name(one), m_change->sides[one].label));
  }
  of(one).build(steps, suites, folder.build_log(one));
}

void builds::build_target(const suite_list& suites, const results_folder& folder) const {
  build_side(side::target, suites, folder);
}

/// Base cannot build the targets of a suite that the branch adds. But it may well build a suite
/// that is only newly listed, so all are tried first.
void builds::build_base(const suite_list& suites, const results_folder& folder) const {
  if (!m_base) return;
  try {
    build_side(side::base, suites, folder);
  } catch (const interrupted&) {
    throw;
  } catch (const cannot_finish&) {
    const auto older = those_listed_in(m_base->source(), suites);
    if (older.empty() || older.size() == suites.size()) throw;
    build_side(side::base, older, folder);
  }
}
}  // namespace photofinish::ab
