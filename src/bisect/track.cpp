#include "bisect/track.hpp"

#include "ab/governing_config.hpp"
#include "ab/suite_choice.hpp"
#include "ab/suite_entry.hpp"
#include "ab/vetting.hpp"
#include "race/host.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::bisect {
namespace {
using results::per_side;
using results::side;

std::string repeating_command(const ab::request& asked, const per_side<std::string>& commits) {
  std::vector<std::string> words{"photofinish", "ab", commits.target, "--base", commits.base};
  for (const auto& suite : asked.suites) words.insert(words.end(), {"--suite", suite});
  words.insert(words.end(), asked.selection.begin(), asked.selection.end());
  std::ranges::move(asked.build.repeated(true), std::back_inserter(words));
  if (asked.full) words.emplace_back("--full");
  if (asked.all_suites) words.emplace_back("--all-suites");
  if (asked.race.in_turn) words.emplace_back("--in-turn");
  if (const auto& threshold = asked.race.threshold) {
    words.insert(words.end(), {"--threshold", formatted("{:g}", *threshold * 100)});
  }
  words.insert(words.end(), {"--seed", std::to_string(asked.race.seed)});
  return shell_line(words);
}
}  // namespace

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
  chosen = ab::with_globs_resolved(std::move(chosen), asked, raced, places);
  heading.notes = chosen.notes;
  heading.warnings = chosen.warnings;

  std::vector<race::entry> entries;
  entries.reserve(chosen.suites.size());
  for (const auto& suite : chosen.suites) {
    entries.push_back(ab::entry_for(suite, asked, places, folder));
  }
  ab::vet(entries, chosen.suites, asked, raced, places, heading);
  return entries;
}

compare::comparison track::race(ab::request asked, const per_side<std::string>& commits,
                                double share) {
  auto& settings = asked.race;
  settings.timeout = settings.step_timeout();
  settings.budget = share * (settings.budget - m_seconds_raced);
  if (settings.budget <= 0) throw cannot_finish("the budget ran out; raise --budget");
  settings.seed += m_races++;
  settings.progress_prefix = abbreviated(commits.target) + ": ";
  if (commits.base != m_good) asked.build.base_folder.clear();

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
  result.command = repeating_command(asked, commits);
  ab::results_folder folder(asked.output_folder.empty() ? m_user->root() / "benchmark_compare"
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
