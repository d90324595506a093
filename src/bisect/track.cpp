#include "bisect/track.hpp"

#include "ab/ab.hpp"
#include "ab/governing_config.hpp"
#include "ab/suite_entry.hpp"
#include "race/host.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::bisect {
using results::per_side;
using results::side;

track::track(const request& asked, const repo::repository& user, const per_side<std::string>& ends)
    : m_user(&user),
      m_good(ends.base),
      m_fetch(asked.fetch),
      m_cache(user, asked.racing.build.cache),
      m_guard(asked.racing.gpu) {
  if (!m_fetch.empty()) {
    m_fetched.emplace(user, workspace::cache_settings{.place = m_cache.folder() / "prebuilt",
                                                      .cap = m_cache.cap()});
  }
  m_config =
      ab::config_of(ends.target, user, repo::checkout(user, cache().target_folder() / "source"));
  if (m_fetched) m_config.build = {.compiler_cache = false};
}

void track::fetch(const std::string& commit, const fs::path& build, const fs::path& log) const {
  progress::say("Fetching " + abbreviated(commit));
  fs::remove_all(build);
  fs::create_directories(build);
  const auto script =
      workspace::expand_for_shell(m_fetch, {{"commit", {commit}}, {"build", {build}}});
  const auto output = open_for_appending(log);
  write_all(output.get(), "$ " + script + "\n", log);
  const auto status = child_process({.arguments = shell_arguments(script)},
                                    {.output = output.get(), .errors = output.get()})
                          .wait();
  if (status.succeeded()) return;
  throw cannot_finish(formatted("the --fetch command failed for {}: it {}. The end of {}:{}",
                                abbreviated(commit), status.describe(), log.string(),
                                log_tail(log, 15)));
}

std::vector<race::entry> track::prepare(const ab::request& asked, const ab::change& raced,
                                        ab::builds& places, ab::results_folder& folder,
                                        compare::comparison& heading) {
  const auto is_stale = [&](side one) { return m_built[one] != raced.commits[one]; };
  if (is_stale(side::target)) {
    if (m_fetched) fs::remove_all(places.of(side::target).build_folder());
    if (ab::needs_configuring(asked, raced)) places.configure_target(folder);
  }
  auto chosen = ab::choose_suites(asked, raced, places);
  // With --fetch there are no build commands, and these only put the submodules in place.
  if (is_stale(side::target)) places.build_target(chosen.suites, folder);
  if (is_stale(side::base)) places.build_base(chosen.suites, folder);
  for (const auto one : {side::target, side::base}) {
    if (m_fetched && is_stale(one)) {
      fetch(raced.commits[one], places.of(one).build_folder(), folder.build_log(one));
    }
    m_built[one] = raced.commits[one];
  }
  return ab::vetted_entries(std::move(chosen), asked, raced, places, folder, heading).entries;
}

compare::comparison track::race(ab::request asked, const per_side<std::string>& commits,
                                double share) {
  asked.race.seed += m_races++;
  if (commits.base != m_good) asked.build.base_folder.clear();
  auto settings = asked.race;
  settings.timeout = settings.step_timeout();
  settings.budget = share * (settings.budget - m_seconds_raced);
  if (settings.budget <= 0) throw cannot_finish("the budget ran out; raise --budget");
  settings.progress_prefix = abbreviated(commits.target) + ": ";

  ab::change raced{.commits = commits, .config = m_config};
  for (const auto one : results::both_sides) {
    raced.sides[one] = {.label = abbreviated(commits[one]), .sha = commits[one]};
    if (m_built[one] != commits[one]) m_built[one].clear();
  }
  raced.paths = repo::checkout(*m_user, cache().target_folder() / "source")
                    .paths_that_differ(commits.base, commits.target);
  ab::builds places(asked, *m_user, cache(), raced);

  compare::comparison result{.hardware = race::describe_host()};
  raced.describe(result);
  result.method = compare::race_method(settings.threshold.value_or(race::default_threshold));
  result.command = ab::repeating_command(asked, result);
  ab::results_folder folder(asked.output_folder.empty() ? m_user->root() / ab::usual_results_name
                                                        : fs::path(asked.output_folder));
  try {
    race::race contest(prepare(asked, raced, places, folder, result), settings, m_guard);
    contest.run([] {});
    result = contest.fill(result);
    folder.save(result, &contest);
  } catch (const cannot_finish& error) {
    result.unfinished = error.what();
    folder.save(result, nullptr);
    sleep_until(0);  // An interrupt is no fault of the commit's, and this throws it again.
    throw unfit_commit(error.what(), result.folder);
  } catch (const bad_input&) {
    folder.discard();
    throw;
  }
  m_seconds_raced += result.seconds;
  sleep_until(0);  // The race keeps an interrupt to itself.
  return result;
}
}  // namespace photofinish::bisect
