#pragma once

#include "race/gpu_guard.hpp"
#include "tune/search.hpp"
#include "workspace/cache.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::tuner {
using tune::variant;

/// What to tune, and how.
struct request {
  fs::path benchmark;
  /// By a comment's name, such as "BUILD": the text that a flag gives in its place.
  std::map<std::string, std::string> overrides;
  std::vector<std::string> selection;  // -b and -a with their values, in the order given

  double budget = 600;
  std::optional<double> timeout;
  std::optional<std::size_t> most_variants;
  std::optional<std::size_t> jobs;
  std::optional<int> sm;
  std::optional<tune::strategy> strategy;
  std::uint64_t seed = 0;
  double tolerance = 0.03;

  bool confirms = true;
  bool writes = true;
  bool retries_failures = false;
  fs::path template_file;
  fs::path record_file;
  fs::path trials_file;

  race::gpu_settings gpu;
  std::optional<std::size_t> most_gpus;
  std::size_t slurm_jobs = 0;
  std::vector<std::string> sbatch_options;
  workspace::cache_settings cache;

  tune::strategy chosen_strategy() const {
    return strategy.value_or(record_file.empty() ? tune::strategy::model
                                                 : tune::strategy::exhaustive);
  }
};
}  // namespace photofinish::tuner
