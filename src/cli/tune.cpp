#include "cli/build_flags.hpp"
#include "cli/race_flags.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"
#include "tuner/tuner.hpp"

namespace photofinish::cli {
namespace {
constexpr std::int64_t most_slurm_workers = 1024;

struct tune_options {
  tuner::request request;
  std::string report_file;
};

flag_list comment_flags(tuner::request& asked) {
  const auto replacing = [&asked](const char* comment, const char* value_name, const char* help,
                                  value_kind takes = value_kind::other) {
    return flag{.names = "--" + lower_case(comment),
                .value_name = value_name,
                .help = formatted("{}, in place of %{}%.", help, comment),
                .apply = [&asked, comment](values given) { asked.overrides[comment] = given[0]; },
                .takes = takes};
  };
  return {replacing("BUILD", "COMMAND", "How to build {executable} with {defines}"),
          replacing("PREPARE", "COMMAND", "What to build once, into {shared}"),
          replacing("HEADER", "PATH", "The tuning header, from the repository's root",
                    value_kind::file),
          replacing("PER", "AXES", "The axes whose values get a winner each"),
          replacing("SEARCH", "ARGUMENTS", "The benchmark's arguments for the search"),
          replacing("UNSEEN", "ARGUMENTS", "Those for cells that only the confirmation runs"),
          replacing("INPUTS", "PATTERNS", "The files that the benchmark is built from")};
}

flag_list search_flags(tune_options& own) {
  auto& asked = own.request;
  return {
      {.names = "BENCHMARK",
       .help = "The source file whose comments declare the knobs.",
       .apply = stores(asked.benchmark),
       .takes = value_kind::file,
       .required = true},
      {.names = "--strategy",
       .value_name = "NAME",
       .help = "model, random or exhaustive (default model; with --record, exhaustive).",
       .apply = stores(asked.strategy, tune::strategy_named),
       .choices = {"model", "random", "exhaustive"}},
      {.names = "--max-variants",
       .value_name = "N",
       .help = "End the search at this many, counting those of earlier runs.",
       .apply = stores_number(asked.most_variants, 0, 1 << 30)},
      {.names = "-j,--jobs",
       .value_name = "N",
       .help = "Builds at once (default: the usable cores, less two while a GPU is measured).",
       .apply = stores_number(asked.jobs, 1, 1024)},
      {.names = "--tolerance",
       .value_name = "PERCENT",
       .help = "The most that a winner may slow any cell (default 3).",
       .apply = stores(asked.tolerance, parse_percent)},
      {.names = "--sm",
       .value_name = "N",
       .help = "The architecture, as 90 for 9.0 (default: the GPU's).",
       .apply = stores_number(asked.sm, 0, 9999)},
      switch_flag("--no-write", "Confirm the winners, but leave the header alone.", asked.writes,
                  false),
      switch_flag("--search-only", "Neither confirm the winners nor write them.", asked.confirms,
                  false),
      {.names = "--trials",
       .value_name = "FILE",
       .help = "The SQLite file of trials (default ~/.local/share/photofinish/trials.sqlite).",
       .apply = stores(asked.trials_file),
       .takes = value_kind::file},
      switch_flag("--retry-failed", "Try the variants again that failed in earlier runs.",
                  asked.retries_failures),
      {.names = "--record",
       .value_name = "FILE",
       .help = "Write every variant's score as CSV; with {group} in the name, a file a group.",
       .apply = stores(asked.record_file),
       .takes = value_kind::file},
      {.names = "--template",
       .value_name = "FILE",
       .help = "Print this for each confirmed winner.",
       .apply = stores(asked.template_file),
       .takes = value_kind::file},
      {.names = "-o,--output",
       .value_name = "FILE",
       .help = "Also write the report there, in the format that its name ends with.",
       .apply = stores(own.report_file),
       .takes = value_kind::file},
  };
}

/// Those of a race that mean as much here, some with another help.
flag_list flags_as_for_a_race(race_options& options) {
  const std::map<std::string, std::string> wanted{
      {"-b,--benchmark", "Tune only this benchmark. Repeatable."},
      {"-a,--axis", "Replace an axis's values in the search. Repeatable."},
      {"--budget", "The most time to spend, builds included, like 90s or 5m (default 10m)."},
      {"--timeout",
       "A variant that is silent this long has hung (default: 10 times base's longest step, and at "
       "least 5s)."},
      {"--seed", "Fixes the search's choices."},
      {"--gpu", ""},
      {"--gpu-wait", ""},
      {"--allow-busy-gpu", "Measure even beside other processes on the GPU."},
      {"--format", ""},
      {"--no-color", ""},
      {"--cache-dir", ""},
      {"--cache-size", "Beyond this, the least recently used builds are removed (default 50G)."}};
  auto flags = concatenated(
      {race_flags(options, output_format::json), cache_flags(options.request.build.cache)});
  std::erase_if(flags, [&](const flag& one) { return !wanted.contains(one.names); });
  for (auto& one : flags) {
    if (!wanted.at(one.names).empty()) one.help = wanted.at(one.names);
  }
  return flags;
}

void show_tuning(const tuner::tuning& result, const tune_options& own,
                 const output_options& output) {
  if (own.request.template_file.empty() || output.asked_format) {
    print(result, output);
  } else {
    progress::say(tuner::terminal_view(result, terminal_at(STDERR_FILENO)));
    for (const auto& one : result.groups) print_text(one.filled_template);
  }
  if (!own.report_file.empty()) print(result, {.file = own.report_file});
}

exit_code run_tuner(const tune_options& own, const race_options& shared) {
  auto asked = own.request;
  if (asked.benchmark.empty()) throw bad_input("name the benchmark's source file");
  if (output_options{.file = own.report_file}.format() > output_format::json) {
    throw bad_input("--output: a tuning is written as text, .md or .json");
  }
  if (!own.report_file.empty()) check_writable(own.report_file);
  const auto& racing = shared.request;
  asked.selection = racing.selection;
  asked.budget = racing.race.budget;
  asked.timeout = racing.race.timeout;
  asked.seed = racing.race.seed;
  asked.gpu = racing.gpu;
  asked.most_gpus = racing.spread.most_gpus;
  asked.slurm_jobs = racing.spread.slurm_shards;
  asked.sbatch_options = racing.spread.sbatch_options;
  asked.cache = racing.build.cache;
  catch_interrupts();
  const auto result = tuner::run(asked);
  show_tuning(result, own, shared.output);
  if (!result.unfinished.empty()) progress::say("error: " + result.unfinished);
  if (result.count(tuner::group_status::refused) > 0) return exit_code::regression;
  return result.unfinished.empty() ? exit_code::fine : exit_code::could_not_finish;
}
}  // namespace

subcommand tune_command() {
  const auto own = std::make_shared<tune_options>();
  const auto shared = std::make_shared<race_options>();
  return {.name = "tune",
          .summary = "Search a benchmark's knobs, and write the winners into a header.",
          .flags = concatenated({search_flags(*own), flags_as_for_a_race(*shared),
                                 spread_flags(shared->request.spread, most_slurm_workers),
                                 comment_flags(own->request)}),
          .examples = {{"Search for five minutes, confirm the winners and write them",
                        "photofinish tune bench/gaps.cu --budget 5m"},
                       {"Score every variant, and leave the header alone",
                        "photofinish tune bench/gaps.cu --record scores.csv --search-only"},
                       {"Measure on a cluster",
                        "photofinish tune bench/gaps.cu --slurm 8 --sbatch=--gres=gpu:1 --sm 90"}},
          .exits = {.regression = "A winner was refused."},
          .run = [=] { return run_tuner(*own, *shared); }};
}
}  // namespace photofinish::cli
