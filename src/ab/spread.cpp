#include "ab/spread.hpp"

#include "ab/resume_file.hpp"
#include "ab/shard_results.hpp"
#include "ab/shard_worker.hpp"
#include "dispatch/gpus.hpp"
#include "dispatch/slurm.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using gpu_list = std::vector<results::gpu_description>;

constexpr double most_listing_seconds = 60;
constexpr double least_seconds_between_saves = 2;

bool picks_its_own_gpus(const race::entry& entered) {
  return std::ranges::any_of(results::both_sides, [&](results::side one) {
    const auto& program = entered.spec.programs[one];
    return program && program->environment.contains("CUDA_VISIBLE_DEVICES");
  });
}

/// It stops listing once it has found `enough`.
std::size_t gpu_timed_states(const std::vector<race::entry>& entries, std::size_t enough,
                             const suites::conditions& under) {
  std::size_t count = 0;
  try {
    for (const auto& entered : entries) {
      if (count >= enough || !entered.spec.may_use_gpu) continue;
      const auto found = suites::discover(entered.spec, under);
      count += std::ranges::count(found.driver->states(), results::timer_kind::cuda_events,
                                  &suites::suite_state::timer);
    }
  } catch (const suites::out_of_budget&) {
    return count;
  }
  return count;
}

gpu_list gpus_worth_taking(const request& asked, const std::vector<race::entry>& entries,
                           const race::gpu_guard& guard) {
  if (asked.race.shard || std::ranges::any_of(entries, picks_its_own_gpus)) return {};
  auto gpus = guard.idle_gpus();
  gpus.resize(std::min(gpus.size(), asked.spread.most_gpus.value_or(gpus.size())));
  if (gpus.size() < 2) return {};
  const suites::conditions lister{
      .budget_end = now() + std::min(most_listing_seconds, asked.race.budget),
      .timeout = asked.race.step_timeout(),
      .environment = {{"CUDA_VISIBLE_DEVICES", gpus.front().uuid}},
      .note = [](const std::string&) {}};
  gpus.resize(std::min(gpus.size(), gpu_timed_states(entries, gpus.size(), lister)));
  return gpus;
}

std::vector<dispatch::task> tasks_for(const fs::path& program, const fs::path& orders,
                                      std::size_t shards) {
  std::vector<dispatch::task> tasks;
  for (std::size_t index = 1; index <= shards; ++index) {
    tasks.push_back({.name = formatted("Shard {}", index), .arguments = [=](const fs::path& own) {
                       return std::vector<std::string>{program, shard_worker_flag, orders,
                                                       std::to_string(index), own};
                     }});
  }
  return tasks;
}

/// A node that lacked one of these would report a side's failure, and so blame the change.
std::vector<fs::path> paths_needed(const fs::path& worker,
                                   const std::vector<race::entry>& entries) {
  std::set<fs::path> paths{worker};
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
}  // namespace

void check_spreading(const request& asked) {
  const auto& [most_gpus, slurm_shards, sbatch_options] = asked.spread;
  if (slurm_shards == 0) {
    if (!sbatch_options.empty()) throw bad_input("--sbatch needs --slurm");
    return;
  }
  if (asked.gpu.index || most_gpus) {
    throw bad_input(
        "--gpu and --max-gpus choose among this machine's GPUs. With --slurm, ask for one with "
        "--sbatch=--gres=gpu:1");
  }
  if (asked.race.shard) throw bad_input("--slurm makes its own shards, so it takes no --shard");
  dispatch::check_slurm(sbatch_options);
}

std::optional<compare::comparison> race_spread(const request& asked, const contenders& sides,
                                               const std::vector<race::entry>& entries,
                                               const race::gpu_guard& guard,
                                               const compare::comparison& heading,
                                               results_folder& folder) {
  const bool uses_slurm = asked.spread.slurm_shards > 0;
  const auto gpus = uses_slurm ? gpu_list{} : gpus_worth_taking(asked, entries, guard);
  if (!uses_slurm && gpus.size() < 2) return std::nullopt;

  // The workers log no rounds, so --resume would start over and replace the report.
  fs::remove(folder.path() / resume_file::name);
  const auto home = folder.path() / "shards";
  shard_orders orders{.entries = entries,
                      .rules = sides.rules(),
                      .race = asked.race,
                      .gpu = asked.gpu,
                      .shards = uses_slurm ? asked.spread.slurm_shards : gpus.size(),
                      .explain = asked.explain};
  if (!uses_slurm) orders.gpu.turns = home;
  write_orders(home / "orders", orders);

  const auto worker = fs::read_symlink("/proc/self/exe");
  double next_save = now() + least_seconds_between_saves;
  // Saves as it goes, like any race.
  dispatch::batch work(
      tasks_for(worker, home / "orders", orders.shards), home, [&](const dispatch::batch& running) {
        const double started = now();
        if (started < next_save) return;
        auto so_far = merged_shards(running, heading);
        so_far.unfinished = "the race was still running when this was written";
        folder.save(so_far, nullptr);
        next_save = now() + std::max(least_seconds_between_saves, 20 * (now() - started));
      });
  std::string stopped;
  try {
    if (uses_slurm) {
      dispatch::run_on_slurm(work, asked.spread.sbatch_options, paths_needed(worker, entries));
    } else {
      progress::say(formatted("Racing on {} GPUs", gpus.size()));
      dispatch::run_on_gpus(work, gpus);
    }
  } catch (const cannot_finish& error) {
    stopped = error.what();
  }
  progress::clear();

  auto result = merged_shards(work, heading);
  if (!stopped.empty()) result.unfinished = stopped;
  gather_samples_and_logs(work, entries);
  folder.save(result, nullptr);
  const auto went_well = [](const auto& shard) { return shard.is_done && shard.losses.empty(); };
  std::error_code harmless;
  if (std::ranges::all_of(work.tasks(), went_well)) fs::remove_all(home, harmless);
  return result;
}
}  // namespace photofinish::ab
