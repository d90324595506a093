#pragma once

#include "ab/build_request.hpp"
#include "race/race.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::ab {
/// Over how many GPUs or Slurm jobs.
struct spread_request {
  std::optional<std::size_t> most_gpus;
  std::size_t slurm_shards = 0;  // 0 to race on this machine
  std::vector<std::string> sbatch_options;
};

/// What to race, and how.
struct request {
  std::string target;        // a ref; empty for the working tree
  std::string base;          // a ref; empty for where the target left upstream main
  std::string pull_request;  // its number or URL
  /// Two programs that are already built, in place of all that git and the configuration give.
  std::optional<results::per_side<std::string>> executables;

  std::vector<std::string> suites;     // empty for those that the change touches
  std::vector<std::string> selection;  // -b and -a with their values, in the order given
  bool full = false;
  std::vector<std::string> accepted;  // patterns of the benchmarks and suites that may be slower
  bool all_suites = false;
  bool explain = false;
  std::string output_folder;

  build_request build;
  race::race_settings race;
  race::gpu_settings gpu;
  spread_request spread;

  bool skims() const { return !full && selection.empty(); }
};
}  // namespace photofinish::ab
