#pragma once

#include "dispatch/batch.hpp"
#include "support/error.hpp"

namespace photofinish::dispatch {
/// @throws bad_input if the flags for Slurm and those for this machine's GPUs are mixed.
inline void check_flags(bool uses_slurm, bool has_sbatch_options, bool chooses_own_gpus) {
  if (!uses_slurm && has_sbatch_options) throw bad_input("--sbatch needs --slurm");
  if (uses_slurm && chooses_own_gpus) {
    throw bad_input(
        "--gpu and --max-gpus choose among this machine's GPUs. With --slurm, ask for one with "
        "--sbatch=--gres=gpu:1");
  }
}

/// Submits nothing, so it can come before hours of building.
/// @throws bad_input if there is no sbatch, or it would refuse so many tasks with these options.
void check_slurm(const std::vector<std::string>& sbatch_options, std::size_t tasks = 1);

/// Submits the tasks as one job array, and follows it. They run in the current folder. The nodes
/// must see that, the batch's folder and the `needed` paths, under the same names. However this
/// ends, its jobs are cancelled.
/// @throws cannot_finish if Slurm refuses them or stays silent; interrupted.
void run_on_slurm(batch& work, const std::vector<std::string>& sbatch_options,
                  const std::vector<fs::path>& needed);
}  // namespace photofinish::dispatch
