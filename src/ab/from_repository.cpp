#include "ab/contenders.hpp"
#include "ab/suite_choice.hpp"
#include "ab/vetting.hpp"

namespace photofinish::ab {
namespace {
using results::side;
using workspace::suite_config;

class commits final : public contenders {
 public:
  commits(request asked, bool against_itself)
      : m_asked(std::move(asked)),
        m_user(fs::current_path()),
        m_cache(m_user, m_asked.build.cache),
        m_change(find_change(m_asked, m_user,
                             repo::checkout(m_user, m_cache.target_folder() / "source"),
                             against_itself)),
        m_builds(m_asked, m_user, m_cache, m_change) {}

  fs::path home() const override { return m_user.root(); }

  void describe(compare::comparison& result) const override { m_change.describe(result); }

  std::vector<race::entry> build(results_folder& folder, compare::comparison& result) override {
    if (needs_configuring(m_asked, m_change)) m_builds.configure_target(folder);
    auto chosen = choose_suites(m_asked, m_change, m_builds);
    // The target first: it is the one that is likely not to compile.
    m_builds.build_target(chosen.suites, folder);
    m_builds.build_base(chosen.suites, folder);
    chosen = with_globs_resolved(std::move(chosen), m_asked, m_change, m_builds);
    result.notes.insert(result.notes.end(), chosen.notes.begin(), chosen.notes.end());

    std::vector<race::entry> entries;
    entries.reserve(chosen.suites.size());
    for (const auto& suite : chosen.suites) entries.push_back(entry_for(suite, folder));
    vet(entries, chosen.suites, m_asked, m_change, m_builds, result);
    return entries;
  }

 private:
  race::entry entry_for(const suite_config& suite, results_folder& folder) const {
    const suites::suite_spec spec{
        .name = suite.name,
        .is_command = !suite.command.empty(),
        .may_use_gpu = suite.gpu,
        .skims = m_asked.skims() && suite.skim.empty() ? suites::skimming::always
                                                       : suites::skimming::never,
        .programs = {.base = m_builds.of(side::base).command_for(suite),
                     .target = m_builds.of(side::target).command_for(suite)}};
    const bool skims = m_asked.skims() && !suite.skim.empty();
    const auto& arguments = skims ? suite.skim : m_asked.selection;
    auto entry = make_entry(spec, spec.is_command ? std::vector<std::string>{} : arguments, folder);
    entry.description.skimmed = skims && !spec.is_command;
    entry.threshold_for = [rules = suite.thresholds](const std::string& benchmark) {
      return rules.find(benchmark);
    };
    return entry;
  }

  request m_asked;
  repo::repository m_user;
  workspace::cache m_cache;
  change m_change;
  builds m_builds;
};
}  // namespace

std::unique_ptr<contenders> contenders::from_repository(const request& asked, bool against_itself) {
  return std::make_unique<commits>(asked, against_itself);
}
}  // namespace photofinish::ab
