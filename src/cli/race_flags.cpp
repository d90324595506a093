#include "cli/race_flags.hpp"

#include "support/units.hpp"

#include <limits>
#include <random>

namespace photofinish::cli {
race_options::race_options() { request.race.seed = std::random_device{}(); }

flag_list race_flags(race_options& options, output_format last) {
  auto& asked = options.request;
  const flag_list own{
      {.names = "-b,--benchmark",
       .value_name = "NAME",
       .help = "Race only this benchmark. Repeatable; passed to both sides.",
       .apply =
           [&asked](values given) {
             asked.selection.insert(asked.selection.end(), {"-b", given[0]});
             asked.race.benchmarks.push_back(given[0]);
           },
       .repeatable = true},
      {.names = "-a,--axis",
       .value_name = "NAME=VALUES",
       .help = "Replace an axis's values. Repeatable; passed to both sides.",
       .apply =
           [&asked](values given) {
             asked.selection.insert(asked.selection.end(), {"-a", given[0]});
           },
       .repeatable = true},
      {.names = "--suite",
       .value_name = "NAME",
       .help = "Race only this suite of photofinish.toml. Repeatable.",
       .apply = adds_to(asked.suites),
       .repeatable = true},
      switch_flag("--all-suites", "Race every suite, not only those that the change suggests.",
                  asked.all_suites),
      switch_flag("--full",
                  "Race every state (default: a suite's skim, or else the ends and the middle of "
                  "each axis).",
                  asked.full),
      {.names = "--threshold",
       .value_name = "PERCENT",
       .help = "The smallest change that matters (default 1).",
       .apply = stores(asked.race.threshold, parse_percent)},
      {.names = "--budget",
       .value_name = "TIME",
       .help = "The most time to spend, builds aside, like 90s or 5m (default 10m).",
       .apply = stores(asked.race.budget, parse_duration)},
      {.names = "--timeout",
       .value_name = "TIME",
       .help = "A side that is silent this long has hung (default: an eighth of the budget, and "
               "at least 5s).",
       .apply = stores(asked.race.timeout, parse_duration)},
      {.names = "--seed",
       .value_name = "N",
       .help = "Fixes the order of the states.",
       .apply = stores_number(asked.race.seed, 0, std::numeric_limits<std::int64_t>::max())},
      switch_flag("--in-turn",
                  "Run the sides as whole processes in turn, when the GPU has no room for both.",
                  asked.race.in_turn),
      {.names = "--gpu",
       .value_name = "INDEX",
       .help = "Use only this GPU, as nvidia-smi numbers them (default: any that is idle).",
       .apply = stores_number(asked.gpu.index, 0, 1023)},
      {.names = "--gpu-wait",
       .value_name = "TIME",
       .help = "How long to wait for an idle GPU (default 30s).",
       .apply = stores(asked.gpu.patience, parse_duration)},
      switch_flag("--allow-busy-gpu", "Race even beside other processes on the GPU.",
                  asked.gpu.allow_busy),
      {.names = "--output-dir",
       .value_name = "DIR",
       .help = "Where each race's folder goes (default benchmark_compare).",
       .apply = stores(asked.output_folder),
       .takes = value_kind::folder},
  };
  return concatenated({own, output_flags(options.output, last)});
}

flag_list spread_flags(ab::spread_request& asked, std::int64_t most_jobs) {
  return {{.names = "--max-gpus",
           .value_name = "N",
           .help = "Share the measuring among at most N idle GPUs (default: all of one model).",
           .apply = stores_number(asked.most_gpus, 1, 1024)},
          {.names = "--slurm",
           .value_name = "N",
           .help = "Build here, and share the measuring among a Slurm array of N jobs.",
           .apply = stores_number(asked.slurm_shards, 1, most_jobs)},
          {.names = "--sbatch",
           .value_name = "OPTION",
           .help = "Pass an option to sbatch, as in --sbatch=--gres=gpu:1. Repeatable.",
           .apply = adds_to(asked.sbatch_options),
           .repeatable = true}};
}
}  // namespace photofinish::cli
