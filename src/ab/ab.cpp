#include "ab/ab.hpp"

#include "ab/contenders.hpp"
#include "ab/explain.hpp"
#include "ab/pacing.hpp"
#include "ab/resuming.hpp"
#include "ab/spread.hpp"
#include "ab/spread_choice.hpp"
#include "race/host.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
constexpr double most_listing_seconds = 20;
}  // namespace

std::string repeating_command(const request& asked, const compare::comparison& result) {
  std::vector<std::string> words{"photofinish", "ab"};
  const auto add = [&](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  if (asked.executables) {
    add({"--executables", asked.executables->base, asked.executables->target});
  } else {
    if (result.sides.target.uncommitted_hash.empty()) add({result.sides.target.sha});
    add({"--base", result.sides.base.sha});
    const bool names_a_commit = result.sides.target.uncommitted_hash.empty();
    std::ranges::move(asked.build.repeated(names_a_commit), std::back_inserter(words));
  }
  if (result.pull_request) add({"--pr", result.pull_request->url});
  for (const auto& pattern : asked.accepted) add({"--accept", pattern});
  for (const auto& suite : asked.suites) add({"--suite", suite});
  words.insert(words.end(), asked.selection.begin(), asked.selection.end());
  const auto& settings = asked.race;
  if (asked.full) add({"--full"});
  if (asked.all_suites) add({"--all-suites"});
  if (asked.explain) add({"--explain"});
  if (settings.in_turn) add({"--in-turn"});
  if (asked.gpu.allow_busy) add({"--allow-busy-gpu"});
  if (asked.gpu.index) add({"--gpu", std::to_string(*asked.gpu.index)});
  const auto& [most_gpus, slurm_shards, sbatch_options] = asked.spread;
  if (most_gpus) add({"--max-gpus", std::to_string(*most_gpus)});
  if (slurm_shards > 0) add({"--slurm", std::to_string(slurm_shards)});
  for (const auto& option : sbatch_options) add({"--sbatch=" + option});
  if (settings.threshold) add({"--threshold", formatted("{:g}", *settings.threshold * 100)});
  if (settings.timeout) add({"--timeout", formatted("{:g}", *settings.timeout)});
  if (settings.budget != race::default_budget)
    add({"--budget", formatted("{:g}", settings.budget)});
  add({"--seed", std::to_string(settings.seed)});
  if (settings.shard) add({"--shard", describe(*settings.shard)});
  return shell_line(words);
}

namespace {
compare::comparison heading_of(const request& asked, const contenders& sides) {
  compare::comparison heading{.hardware = race::describe_host(),
                              .seed = asked.race.seed,
                              .threshold = asked.race.threshold.value_or(race::default_threshold),
                              .budget = asked.race.budget};
  heading.method = compare::race_method(heading.threshold);
  sides.describe(heading);
  heading.acceptance.patterns = asked.accepted;
  if (const auto& part = asked.race.shard) {
    heading.shard = {.part = *part};
    heading.notes.insert(heading.notes.begin(), note_on(*part));
  }
  heading.command = repeating_command(asked, heading);
  return heading;
}

std::vector<race::entry> build(contenders& sides, const request& asked, results_folder& folder,
                               compare::comparison& heading, resume_file& saved) {
  auto entries = sides.build(folder, heading);
  const auto programs = digests_of(entries);
  saved.set_programs(programs);
  // Each machine's build of one commit may differ, so commits are compared where there are any.
  if (heading.shard && asked.executables) heading.shard->programs_digest = one_digest_of(programs);
  return entries;
}

/// From the build to the saved report, for a new race and a resumed one alike.
compare::comparison build_and_race(const request& asked, contenders& sides, race::gpu_guard& guard,
                                   compare::comparison& heading, results_folder& folder,
                                   resume_file& saved) {
  auto entries = build(sides, asked, folder, heading, saved);
  if (auto spread = race_spread(asked, sides, entries, guard, heading, folder, saved)) {
    return std::move(*spread);
  }
  const bool goes_on = saved.rounds().had_rounds();
  race::race contest(std::move(entries), asked.race, guard, &saved.rounds());
  contest.run(paced([&] {
    auto so_far = compare::with_slowdowns_accepted(contest.fill(heading));
    folder.save(so_far, &contest);
  }));
  // Its report would replace one that has more.
  if (goes_on && !contest.has_begun()) throw cannot_finish(contest.fill({}).unfinished);

  auto result = compare::with_slowdowns_accepted(contest.fill(heading));
  folder.save(result, &contest);
  saved.close(contest.was_cut_short(), folder.as_typed());
  if (result.unfinished.empty() && !goes_on && !asked.race.shard) {
    sides.remember(durations_of(contest));
  }
  if (asked.explain) {
    explain_changes(result, contest, asked.race, guard);
    folder.save(result, &contest);
  }
  return result;
}

plan plan_of(contenders& sides, const request& asked, const race::gpu_guard& guard,
             results_folder& folder) {
  const suites::conditions lister{.budget_end = now() + most_listing_seconds,
                                  .environment = guard.environment(),
                                  .note = [](const std::string&) {}};
  // Even to list its states, a program may take half of the GPU's memory.
  auto planned = sides.plan_race(folder, guard.is_idle() ? &lister : nullptr);
  compare::comparison heading;
  sides.describe(heading);
  planned.sides = heading.sides;
  planned.notes.insert(planned.notes.begin(), heading.notes.begin(), heading.notes.end());
  for (const auto& suite : planned.suites) {
    if (!suite.problem.empty())
      planned.notes.push_back("As it is built now, " + suite.problem + ".");
  }
  plan_spreading(planned, asked, guard);
  planned.budget = asked.race.budget;
  return planned;
}
}  // namespace

plan dry_run(const request& asked) {
  check_spreading(asked);
  const race::gpu_guard guard(asked.gpu);
  const auto sides = contenders::find(asked, false);
  results_folder logs(results_parent(asked, *sides));
  try {
    auto planned = plan_of(*sides, asked, guard, logs);
    logs.discard();
    return planned;
  } catch (const bad_input&) {
    logs.discard();
    throw;
  }
}

std::optional<compare::comparison> run(const request& asked, const confirmation& confirm) {
  check_spreading(asked);
  race::gpu_guard guard(asked.gpu);
  const auto sides = contenders::find(asked, false);
  auto heading = heading_of(asked, *sides);
  results_folder folder(results_parent(asked, *sides));

  try {
    if (confirm && !confirm(plan_of(*sides, asked, guard, folder))) {
      folder.discard();
      return std::nullopt;
    }
    heading.started_at = folder.created_at();
    resume_file saved(folder.path(), asked, heading);
    return build_and_race(asked, *sides, guard, heading, folder, saved);
  } catch (const cannot_finish& error) {
    heading.unfinished = error.what();
    folder.save(heading, nullptr);
    return heading;
  } catch (const bad_input&) {
    folder.discard();
    throw;
  }
}

compare::comparison resume(const std::string& folder, const std::string& output_folder,
                           const std::function<void(request&)>& adjust) {
  const auto path = folder_to_resume(folder, output_folder);
  resume_file saved(path);
  const auto& original = saved.heading();
  results_folder results(path, original.started_at);
  auto asked = saved.asked();
  adjust(asked);
  check_spreading(asked);
  progress::say(printable(formatted("Resuming {}: {}", results.as_typed(), original.command)));

  race::gpu_guard guard(asked.gpu);
  require_same_gpu(saved, guard);
  const auto sides = contenders::find(asked, false);
  auto heading = heading_of(asked, *sides);
  require_same_code(saved, heading);
  heading.sides = original.sides;
  heading.notes = original.notes;
  heading.command = original.command;
  return build_and_race(asked, *sides, guard, heading, results, saved);
}
}  // namespace photofinish::ab
