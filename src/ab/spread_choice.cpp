#include "ab/spread_choice.hpp"

#include "ab/gpu_needs.hpp"
#include "dispatch/slurm.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
constexpr double most_counting_seconds = 60;

/// It stops listing once it has found `enough`.
std::size_t states_for_gpus(const std::vector<race::entry>& entries, std::size_t enough,
                            const suites::conditions& under) {
  std::size_t count = 0;
  try {
    for (const auto& entered : entries) {
      if (count >= enough || !entered.spec.may_use_gpu) continue;
      count += gpu_timed_states(*suites::discover(entered.spec, under).driver);
    }
  } catch (const suites::out_of_budget&) {
    return count;
  }
  return count;
}

std::size_t gpus_to_expect(const plan& planned, std::size_t offered) {
  std::size_t states = 0;
  for (const auto& suite : planned.suites) {
    if (suite.picks_its_own_gpus) return 1;
    if (suite.may_time_a_gpu) states += suite.states.value_or(offered);
  }
  return std::max<std::size_t>(1, std::min(states, offered));
}
}  // namespace

void check_spreading(const request& asked) {
  const auto& [most_gpus, slurm_shards, sbatch_options] = asked.spread;
  dispatch::check_flags(slurm_shards > 0, !sbatch_options.empty(), asked.gpu.index || most_gpus);
  if (slurm_shards == 0) return;
  if (asked.race.shard) throw bad_input("--slurm makes its own shards, so it takes no --shard");
  dispatch::check_slurm(sbatch_options, slurm_shards);
}

gpu_list gpus_worth_taking(const request& asked, const std::vector<race::entry>& entries,
                           const race::gpu_guard& guard) {
  if (asked.race.shard || std::ranges::any_of(entries, picks_its_own_gpus)) return {};
  auto gpus = guard.idle_gpus(asked.spread.most_gpus);
  if (gpus.size() < 2) return {};
  const suites::conditions lister{
      .budget_end = now() + std::min(most_counting_seconds, asked.race.budget),
      .timeout = asked.race.step_timeout(),
      .environment = {{"CUDA_VISIBLE_DEVICES", gpus.front().uuid}},
      .note = [](const std::string&) {}};
  gpus.resize(std::min(gpus.size(), states_for_gpus(entries, gpus.size(), lister)));
  return gpus;
}

void plan_spreading(plan& planned, const request& asked, const race::gpu_guard& guard) {
  const auto& part = asked.race.shard;
  const bool is_on_gpus = !part && asked.spread.slurm_shards == 0;
  if (part) {
    planned.shards = part->count;
    planned.spread = formatted("shard {} takes one state in {}", describe(*part), part->count);
  } else if (!is_on_gpus) {
    planned.shards = asked.spread.slurm_shards;
    planned.spread = "over " + counted(planned.shards, "Slurm job") + ", which may have to queue";
  } else {
    planned.shards = gpus_to_expect(planned, guard.idle_gpus(asked.spread.most_gpus).size());
    if (planned.shards > 1) planned.spread = formatted("over up to {} idle GPUs", planned.shards);
  }
  if (planned.shards > 1) planned.spread += "; the suites' figures are for the whole, on one GPU";
  for (auto& suite : planned.suites) {
    if (is_on_gpus && !suite.may_time_a_gpu) continue;
    suite.shards = std::clamp<std::size_t>(suite.states.value_or(1), 1, planned.shards);
  }
}
}  // namespace photofinish::ab
