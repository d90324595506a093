#include "ab/contenders.hpp"
#include "ab/suite_choice.hpp"
#include "ab/suite_entry.hpp"
#include "ab/vetting.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::side;
using workspace::suite_config;

/// With the request's selection, or else its skim.
race::entry entry_for(const suite_config& suite, const request& asked, const builds& places,
                      results_folder& folder) {
  const suites::suite_spec spec{.name = suite.name,
                                .is_command = !suite.command.empty(),
                                .may_use_gpu = suite.gpu,
                                .skims = asked.skims() && suite.skim.empty()
                                             ? suites::skimming::always
                                             : suites::skimming::never,
                                .programs = {.base = places.of(side::base).command_for(suite),
                                             .target = places.of(side::target).command_for(suite)}};
  const bool skims = asked.skims() && !suite.skim.empty();
  const auto& arguments = skims ? suite.skim : asked.selection;
  auto entry = make_entry(spec, spec.is_command ? std::vector<std::string>{} : arguments, folder);
  entry.description.skimmed = skims && !spec.is_command;
  for (const auto one : results::both_sides) {
    entry.program_files[one] = places.of(one).program_of(suite).value_or("");
  }
  entry.threshold_for = [rules = suite.thresholds](const std::string& benchmark) {
    return rules.find(benchmark);
  };
  return entry;
}

class commits final : public contenders {
 public:
  commits(request asked, bool against_itself)
      : m_asked(std::move(asked)),
        m_user(fs::current_path()),
        m_cache(m_user, m_asked.build.cache),
        m_change(find_change(m_asked, m_user,
                             repo::checkout(m_user, m_cache.target_folder() / "source"),
                             against_itself)),
        m_builds(m_asked, m_user, m_cache, m_change),
        m_past(m_cache.folder() / "durations.json") {}

  fs::path home() const override { return m_user.root(); }

  void describe(compare::comparison& result) const override { m_change.describe(result); }

  plan plan_race(results_folder& folder, const suites::conditions* lister) override {
    const bool is_foreign = m_change.is_foreign;
    const bool wants_model = needs_configuring(m_asked, m_change);
    if (wants_model && !is_foreign) m_builds.configure_target(folder);
    const auto chosen = choose_suites(m_asked, m_change, m_builds, !is_foreign);
    plan planned{.runs_foreign_code = is_foreign,
                 .build_command = m_change.config.build.command,
                 .last_build_seconds = m_past.build_seconds(),
                 .left_out = chosen.left_out};
    if (planned.build_command.find("{targets}") != std::string::npos) {
      planned.targets = workspace::targets_of(chosen.suites);
    }
    for (const auto& suite : chosen.suites) {
      auto& added = planned.suites.emplace_back(m_past.estimate(
          entry_for(suite, m_asked, m_builds, folder), is_foreign ? nullptr : lister));
      if (chosen.reasons.contains(suite.name)) added.reason = chosen.reasons.at(suite.name);
    }
    if (wants_model && is_foreign) {
      planned.notes.emplace_back(
          "The suites are chosen again once the pull request is configured.");
    }
    return planned;
  }

  void remember(const suite_durations& taken) override { m_past.record_race(taken); }

  std::vector<race::entry> build(results_folder& folder, compare::comparison& result) override {
    const double started = now();
    if (needs_configuring(m_asked, m_change)) m_builds.configure_target(folder);
    auto chosen = choose_suites(m_asked, m_change, m_builds);
    // The target first: it is the one that is likely not to compile.
    m_builds.build_target(chosen.suites, folder);
    m_builds.build_base(chosen.suites, folder);
    m_past.record_build(now() - started);
    auto ready = vetted_entries(std::move(chosen), m_asked, m_change, m_builds, folder, result);
    m_rules.libraries = ready.libraries;
    for (const auto& suite : ready.suites) m_rules.thresholds[suite.name] = suite.thresholds;
    return std::move(ready.entries);
  }

  entry_rules rules() const override { return m_rules; }

 private:
  request m_asked;
  repo::repository m_user;
  workspace::cache m_cache;
  change m_change;
  builds m_builds;
  past_durations m_past;
  entry_rules m_rules;
};
}  // namespace

vetted_suites vetted_entries(suite_choice chosen, const request& asked, const change& raced,
                             const builds& places, results_folder& folder,
                             compare::comparison& result) {
  chosen = with_globs_resolved(std::move(chosen), asked, raced, places);
  std::ranges::copy(chosen.notes, std::back_inserter(result.notes));
  std::ranges::copy(chosen.warnings, std::back_inserter(result.warnings));
  vetted_suites ready{.suites = std::move(chosen.suites)};
  for (const auto& suite : ready.suites) {
    ready.entries.push_back(entry_for(suite, asked, places, folder));
  }
  ready.libraries = vet(ready.entries, ready.suites, asked, raced, places, result);
  return ready;
}

std::unique_ptr<contenders> contenders::from_repository(const request& asked, bool against_itself) {
  return std::make_unique<commits>(asked, against_itself);
}
}  // namespace photofinish::ab
