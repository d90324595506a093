#include "ab/builds.hpp"

#include "ab/build_differences.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "workspace/build_failure.hpp"
#include "workspace/cmake_model.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::side;
using workspace::cmake_model;
using workspace::suite_config;
using kind = workspace::build_place::kind;

std::set<std::string> targets_named_by(const suite_list& suites) {
  std::set<std::string> targets;
  for (const auto& suite : suites) targets.insert(suite.targets.begin(), suite.targets.end());
  return targets;
}
}  // namespace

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

builds::builds(const request& asked, const repo::repository& user, const workspace::cache& cache,
               change& raced)
    : m_asked(&asked),
      m_user(&user),
      m_cache(&cache),
      m_change(&raced),
      m_places(asked.build, user, cache, raced),
      m_target(user, cache.target_folder(), "target", m_places.sides.target) {
  for (const auto& warning : m_places.warnings) warn(warning);
  if (raced.is_working_tree && !m_places.within(user).empty()) take_builds_out_of_change();
  m_target.move_to(raced.commits.target);
  if (raced.commits.base.empty()) return;
  m_base.emplace(user, cache.base_folder(), "base", m_places.sides.base)
      .move_to(raced.commits.base);
}

const workspace::side_folder& builds::of(side one) const {
  return one == side::base && m_base ? *m_base : m_target;
}

std::string builds::snapshot() const {
  auto left_out = m_user->untracked_repositories();
  std::ranges::move(m_places.within(*m_user), std::back_inserter(left_out));
  return m_target.checkout().snapshot_working_tree(m_change->sides.target.sha, left_out);
}

/// The first snapshot cannot leave them out, since the configuration is read from it.
void builds::take_builds_out_of_change() {
  auto& [base, target] = m_change->commits;
  const auto& store = m_target.checkout();
  target = snapshot();
  auto& described = m_change->sides.target;
  described.uncommitted_hash = target == described.sha ? "" : store.tree_of(target);
  if (!base.empty()) m_change->paths = store.paths_that_differ(base, target);
}

void builds::warn(const std::string& text) {
  progress::warn(printable(text));
  m_warnings.push_back(text);
}

/// What may be slow, or reach the network, waits until a side is to be built.
void builds::prepare(side one) {
  if (std::exchange(m_is_prepared[one], true)) return;
  if (one == side::target) m_cache->make_room();
  auto& folder = one == side::base && m_base ? *m_base : m_target;
  if (folder.is(kind::prebuilt)) return;
  for (const auto& problem : folder.place_submodules(m_change->commits[one])) {
    warn(formatted("On {}, {}.", name(one), problem));
  }
  folder.use(
      {m_change->config,
       {.folder = m_cache->folder(), .cap = m_cache->cap(), .users_build = m_places.users_folder}});
}

void builds::announce(side one) const {
  if (m_change->config.build.command.empty()) return;
  const auto place = of(one).is(kind::cached) ? "" : ", in " + of(one).build_folder().string();
  progress::say(formatted("Building {}: {}{}", name(one), m_change->sides[one].label, place));
}

void builds::configure_target(const results_folder& folder) {
  prepare(side::target);
  m_target.configure(m_change->config.build, m_change->config.suites,
                     folder.build_log(side::target));
}

void builds::build_target(const suite_list& suites, const results_folder& folder) {
  prepare(side::target);
  announce(side::target);
  m_target.configure(m_change->config.build, suites, folder.build_log(side::target));
  m_target.build(m_change->config.build, suites, folder.build_log(side::target));
  if (m_target.is(kind::users)) warn_of_edits();
}

void builds::warn_of_edits() {
  const auto& store = m_target.checkout();
  const auto& before = m_change->commits.target;
  const auto after = snapshot();
  auto edited = store.paths_that_differ(before, after);
  // A new file is likely the build's own.
  const auto added = split(store.reader().run({"diff-tree", "-r", "--name-only", "--diff-filter=A",
                                               "-z", before, after}),
                           '\0');
  std::erase_if(edited, [&](const auto& path) { return std::ranges::binary_search(added, path); });
  if (edited.empty()) return;
  warn(formatted(
      "The working tree was edited during the build ({}{}), so the target may mix old "
      "and new code. Race again to be sure.",
      edited.front(), edited.size() == 1 ? "" : formatted(" and {} more", edited.size() - 1)));
}

void builds::build_base(const suite_list& suites, const results_folder& folder) {
  if (!m_base) return;
  auto& base = *m_base;
  prepare(side::base);
  if (!base.is(kind::prebuilt)) {
    announce(side::base);
    base.configure(m_change->config.build, suites, folder.build_log(side::base));
    stop_if_configured_unlike(*m_asked, *m_change, *this);
    build_what_base_has(suites, folder.build_log(side::base));
  }
  for (const auto& suite : suites) {
    const auto ours = base.program_of(suite);
    const auto theirs = m_target.program_of(suite);
    if (!suite.command.empty() && ours && theirs && !fs::exists(*ours) && fs::exists(*theirs)) {
      base.mark_as_lacking(suite);
    }
  }
  if (const auto size = m_cache->make_room(); size > m_cache->cap()) {
    progress::warn(formatted("The caches in use take {}, over the cap of {}.", format_bytes(size),
                             format_bytes(m_cache->cap())));
  }
}

void builds::drop_target(suite_list& suites, const std::string& target) {
  for (auto suite = suites.begin(); suite != suites.end();) {
    const bool named_it = std::erase(suite->targets, target) > 0;
    const bool is_lacking = named_it && !suite->command.empty();
    if (is_lacking && m_base) m_base->mark_as_lacking(*suite);
    suite = is_lacking || (named_it && suite->targets.empty()) ? suites.erase(suite) : suite + 1;
  }
}

/// A new try builds only what the last one did not reach.
void builds::build_what_base_has(suite_list suites, const fs::path& log) {
  const auto& base = of(side::base);
  const auto ours = cmake_model::of(base.build_folder());
  const auto theirs = cmake_model::of(m_target.build_folder());
  for (const auto& target : targets_named_by(suites)) {
    const bool is_current = ours && theirs && !m_change->config.build.configure.empty();
    if (is_current && theirs->find(target) != nullptr && ours->find(target) == nullptr) {
      drop_target(suites, target);
    }
  }
  while (true) {
    const auto log_start = fs::exists(log) ? fs::file_size(log) : 0;
    try {
      base.build(m_change->config.build, suites, log);
      return;
    } catch (const interrupted&) {
      throw;
    } catch (const cannot_finish&) {
      const auto failure = workspace::build_failure::in(log, log_start, targets_named_by(suites));
      for (const auto& target : failure.unknown_targets) drop_target(suites, target);
      if (!failure.unknown_targets.empty()) continue;
      // Of another tool's failure, we can only guess that a new suite is the cause.
      auto older = those_listed_in(base.source(), suites);
      if (failure.is_of_a_known_tool || older.empty() || older.size() == suites.size()) throw;
      m_places.notes.push_back(formatted(
          "Base failed to build, and was built again without the suites that its own {} lacks.",
          workspace::config_name));
      suites = std::move(older);
    }
  }
}
}  // namespace photofinish::ab
