#include "ab/spread.hpp"

#include "ab/pacing.hpp"
#include "ab/shard_results.hpp"
#include "ab/shard_worker.hpp"
#include "ab/spread_choice.hpp"
#include "dispatch/gpus.hpp"
#include "dispatch/slurm.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
constexpr double least_seconds_between_saves = 2;

/// Gives a fresh attempt the rounds of those before it.
void carry_rounds_over(const fs::path& fresh) {
  for (const auto& earlier : dispatch::batch::attempts_before(fresh)) {
    if (!fs::exists(earlier / round_file::name)) continue;
    try {
      // Whatever stopped an attempt may have killed a side first.
      round_file::carry_over(earlier, fresh, dispatch::batch::was_done(earlier));
      return;
    } catch (const bad_input& error) {
      progress::warn(formatted("{}; those rounds are raced again", error.what()));
    }
  }
}

std::vector<dispatch::task> tasks_for(const fs::path& orders, std::size_t shards) {
  const auto program = dispatch::own_program();
  std::vector<dispatch::task> tasks;
  for (std::size_t index = 1; index <= shards; ++index) {
    tasks.push_back({.name = formatted("Shard {}", index), .arguments = [=](const fs::path& own) {
                       carry_rounds_over(own);
                       return std::vector<std::string>{program, shard_worker_flag, orders,
                                                       std::to_string(index), own};
                     }});
  }
  return tasks;
}

dispatch::batch::observer saver(const compare::comparison& heading, results_folder& folder) {
  const auto save = [&](const dispatch::batch& running) {
    try {
      auto so_far = merged_shards(running, heading);
      so_far.unfinished = "the race was still running when this was written";
      folder.save(so_far, nullptr);
    } catch (const cannot_finish& error) {
      // An attempt that was stopped while it listed the states disagrees until the next one saves.
      progress::step(error.what());
    }
  };
  return paced(save, least_seconds_between_saves);
}

/// A node that lacked one of these would report a side's failure, and so blame the change.
std::vector<fs::path> paths_needed(const std::vector<race::entry>& entries) {
  std::set<fs::path> paths{dispatch::own_program()};
  for (const auto& entered : entries) {
    for (const auto one : results::both_sides) {
      if (const auto& program = entered.spec.programs[one]) {
        paths.insert({program->arguments.front(), program->directory});
      }
    }
  }
  std::erase_if(paths, [](const fs::path& path) { return !path.is_absolute(); });
  return {paths.begin(), paths.end()};
}

/// Where none is idle, the workers wait for the chosen one.
gpu_list gpus_to_go_on_with(const request& asked, const race::gpu_guard& guard) {
  auto gpus = guard.idle_gpus(asked.spread.most_gpus);
  if (const auto chosen = guard.gpu(); gpus.empty() && chosen) gpus.push_back(*chosen);
  return gpus;
}

/// Why it was stopped; empty if it was not.
std::string run_shards(dispatch::batch& work, const request& asked, const gpu_list& gpus,
                       const std::vector<race::entry>& entries) {
  try {
    if (asked.spread.slurm_shards > 0) {
      dispatch::run_on_slurm(work, asked.spread.sbatch_options, paths_needed(entries));
    } else {
      progress::say("Racing on " + counted(std::min(gpus.size(), work.tasks().size()), "GPU"));
      dispatch::run_on_gpus(work, gpus);
    }
    return "";
  } catch (const cannot_finish& error) {
    return error.what();
  }
}

bool is_final(const fs::path& attempt) { return !fs::exists(shard_files{attempt}.cut_short()); }

bool has_ended(const dispatch::task& shard) {
  return shard.is_done && is_final(shard.folders.back());
}
}  // namespace

std::optional<compare::comparison> race_spread(const request& asked, contenders& sides,
                                               const std::vector<race::entry>& entries,
                                               const race::gpu_guard& guard,
                                               const compare::comparison& heading,
                                               results_folder& folder, resume_file& saved) {
  if (saved.rounds().had_rounds()) return std::nullopt;
  const bool uses_slurm = asked.spread.slurm_shards > 0;
  const bool has_begun = saved.shards() > 0;
  gpu_list gpus;
  if (uses_slurm) {
    saved.set_spread(asked.spread.slurm_shards, "");
  } else if (has_begun) {
    gpus = gpus_to_go_on_with(asked, guard);
  } else {
    gpus = gpus_worth_taking(asked, entries, guard);
    if (gpus.size() < 2) return std::nullopt;
    saved.set_spread(gpus.size(), gpus.front().name);
  }

  const auto home = folder.path() / "shards";
  shard_orders orders{.entries = entries,
                      .rules = sides.rules(),
                      .race = asked.race,
                      .gpu = asked.gpu,
                      .shards = saved.shards(),
                      .explain = asked.explain};
  if (!uses_slurm) orders.gpu.turns = home;
  write_orders(home / "orders", orders);

  dispatch::batch work(tasks_for(home / "orders", orders.shards), home, saver(heading, folder));
  work.recall(is_final);
  const auto& shards = work.tasks();
  if (has_begun) {
    progress::say(formatted("Going on with {} of {}",
                            std::ranges::count_if(shards, &dispatch::task::is_open),
                            counted(shards.size(), "shard")));
  }
  const auto stopped = run_shards(work, asked, gpus, entries);
  progress::clear();

  auto result = merged_shards(work, heading);
  const bool was_cut_short = !std::ranges::all_of(shards, has_ended);
  if (was_cut_short && !stopped.empty()) result.unfinished = stopped;
  gather_samples_and_logs(work, entries);
  folder.save(result, nullptr);
  saved.close(was_cut_short, folder.as_typed());

  const bool lost_none = std::ranges::all_of(shards, [](auto& one) { return one.losses.empty(); });
  if (was_cut_short || !lost_none) return result;
  if (!has_begun && result.unfinished.empty()) sides.remember(summed_durations(work));
  std::error_code harmless;
  fs::remove_all(home, harmless);
  return result;
}
}  // namespace photofinish::ab
