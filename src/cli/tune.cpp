#include "cli/build_flags.hpp"
#include "cli/shared_flags.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"
#include "tuner/tuner.hpp"

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;

struct tune_options {
  tuner::request request;
  std::string report_file;
};

std::vector<flag> comment_flags(const std::shared_ptr<tuner::request>& asked) {
  const auto replacing = [asked](const char* comment, const char* value_name, const char* help) {
    return flag{.names = "--" + lower_case(comment),
                .value_name = value_name,
                .help = formatted("{}, in place of %{}%.", help, comment),
                .apply = [=](values given) { asked->overrides[comment] = given[0]; }};
  };
  return {replacing("BUILD", "COMMAND", "How to build {executable} with {defines}"),
          replacing("PREPARE", "COMMAND", "What to build once, into {shared}"),
          replacing("HEADER", "PATH", "The tuning header, from the repository's root"),
          replacing("PER", "AXES", "The axes whose values get a winner each"),
          replacing("SEARCH", "ARGUMENTS", "The benchmark's arguments for the search"),
          replacing("UNSEEN", "ARGUMENTS", "Those for cells that only the confirmation runs"),
          replacing("INPUTS", "PATTERNS", "The files that the benchmark is built from")};
}

std::vector<flag> search_flags(const std::shared_ptr<tuner::request>& asked) {
  return {
      {.names = "BENCHMARK",
       .help = "The source file whose comments declare the knobs.",
       .apply = [asked](values given) { asked->benchmark = given[0]; }},
      {.names = "--strategy",
       .value_name = "NAME",
       .help = "model, random or exhaustive (default model; with --record, exhaustive).",
       .apply = [asked](values given) { asked->strategy = tune::strategy_named(given[0]); }},
      {.names = "--max-variants",
       .value_name = "N",
       .help = "End the search at this many, counting those of earlier runs.",
       .apply =
           [asked](values given) { asked->most_variants = whole_number(given[0], 0, 1 << 30); }},
      {.names = "-j,--jobs",
       .value_name = "N",
       .help = "Builds at once (default: the usable cores, less two while a GPU is measured).",
       .apply = [asked](values given) { asked->jobs = whole_number(given[0], 1, 1024); }},
      {.names = "--tolerance",
       .value_name = "PERCENT",
       .help = "The most that a winner may slow any cell (default 3).",
       .apply = [asked](values given) { asked->tolerance = parse_percent(given[0]); }},
      {.names = "--sm",
       .value_name = "N",
       .help = "The architecture, as 90 for 9.0 (default: the GPU's).",
       .apply = [asked](values given) { asked->sm = whole_number(given[0], 0, 9999); }},
      {.names = "--no-write",
       .help = "Confirm the winners, but leave the header alone.",
       .apply = [asked](values) { asked->writes = false; },
       .values = 0},
      {.names = "--search-only",
       .help = "Neither confirm the winners nor write them.",
       .apply = [asked](values) { asked->confirms = false; },
       .values = 0},
      {.names = "--trials",
       .value_name = "FILE",
       .help = "The SQLite file of trials (default ~/.local/share/photofinish/trials.sqlite).",
       .apply = [asked](values given) { asked->trials_file = given[0]; }},
      {.names = "--retry-failed",
       .help = "Try the variants again that failed in earlier runs.",
       .apply = [asked](values) { asked->retries_failures = true; },
       .values = 0},
      {.names = "--record",
       .value_name = "FILE",
       .help = "Write every variant's score as CSV; with {group} in the name, a file a group.",
       .apply = [asked](values given) { asked->record_file = given[0]; }},
      {.names = "--template",
       .value_name = "FILE",
       .help = "Print this for each confirmed winner.",
       .apply = [asked](values given) { asked->template_file = given[0]; }},
      {.names = "--max-gpus",
       .value_name = "N",
       .help = "Share the variants among at most N idle GPUs (default: all of one model).",
       .apply = [asked](values given) { asked->most_gpus = whole_number(given[0], 1, 1024); }},
      {.names = "--slurm",
       .value_name = "N",
       .help = "Build here, and measure on a Slurm job array of N workers.",
       .apply = [asked](values given) { asked->slurm_jobs = whole_number(given[0], 1, 1024); }},
      {.names = "--sbatch",
       .value_name = "OPTION",
       .help = "Pass an option to sbatch, as in --sbatch=--gres=gpu:1. Repeatable.",
       .apply = [asked](values given) { asked->sbatch_options.push_back(given[0]); },
       .repeatable = true},
  };
}

/// Those of a race that mean as much here, some with another help.
std::vector<flag> flags_as_for_a_race(const std::shared_ptr<race_options>& options) {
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
  auto flags = race_flags(options, output_format::json);
  add_build_flags(flags, {options, &options->request.build}, false);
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
    for (const auto& one : result.groups) {
      write_all(STDOUT_FILENO, one.filled_template, "the standard output");
    }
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
  auto flags = search_flags({own, &own->request});
  std::ranges::move(flags_as_for_a_race(shared), std::back_inserter(flags));
  flags.push_back({.names = "-o,--output",
                   .value_name = "FILE",
                   .help = "Also write the report there, in the format that its name ends with.",
                   .apply = [own](values given) { own->report_file = given[0]; }});
  std::ranges::move(comment_flags({own, &own->request}), std::back_inserter(flags));
  return {.name = "tune",
          .summary = "Search a benchmark's knobs, and write the winners into its tuning header.",
          .details =
              "Exit status: 0 it finished, 1 a winner was refused, 2 bad usage or input,\n"
              "3 it could not finish.",
          .flags = std::move(flags),
          .run = [=] { return run_tuner(*own, *shared); }};
}
}  // namespace photofinish::cli
