#include "cli/filter_flags.hpp"
#include "cli/output.hpp"
#include "saved/saved.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace photofinish::cli {
namespace {
struct compare_options {
  std::vector<std::string> positional;
  saved::compare_request request;
  double hide_below = 0;
  output_options output;
};

double fraction(const std::string& text) {
  const auto number = text.ends_with('%') ? parse_percent(text) : parse_number(text);
  if (number && *number >= 0) return *number;
  throw bad_input(formatted("'{}' is not a fraction such as 0.05", text));
}

exit_code run(compare_options& options, const std::string& command) {
  auto& asked = options.request;
  if (options.positional.size() == 2 && asked.paths.base.empty() && asked.paths.target.empty()) {
    asked.paths = {.base = {options.positional[0]}, .target = {options.positional[1]}};
  } else if (!options.positional.empty() || asked.paths.base.empty() ||
             asked.paths.target.empty()) {
    throw bad_input("give BASE and TARGET, or for repeated runs --base FILE... --target FILE...");
  }
  if (options.output.plots_samples()) asked.samples = formats::samples::load;
  asked.report = options.output.file;
  auto result = saved::compare_paths(asked);
  result.hide_below = options.hide_below;
  result.command = command;
  const auto code = exit_code_of(result);
  print(result, options.output);
  return code;
}

flag_list path_flags(compare_options& options) {
  flag_list flags{
      {.names = "PATHS",
       .help = "Base's and then the target's: two result files, or two folders of them.",
       .apply = adds_to(options.positional),
       .takes = value_kind::file,
       .value_count = flag::any_number}};
  for (const auto one : results::both_sides) {
    flags.push_back({.names = std::string("--") + name(one),
                     .value_name = "PATH...",
                     .help = formatted("Instead, repeated runs of the {}.", name(one)),
                     .apply = [&paths = options.request.paths[one]](
                                  values given) { paths.assign(given.begin(), given.end()); },
                     .takes = value_kind::file,
                     .value_count = flag::any_number});
  }
  return flags;
}

flag_list judging_flags(compare_options& options) {
  auto& settings = options.request.settings;
  const std::vector<std::string> metrics{"time",       "batch",     "cpu",
                                         "throughput", "bandwidth", "memory"};
  return {
      {.names = "--metric",
       .value_name = "NAME",
       .help = formatted("What decides: {}, or any name that `show` lists (default time).",
                         join(metrics, ", ")),
       .apply = stores(settings.metric),
       .choices = metrics},
      choice_flag<results::direction>("direction", settings.better,
                                      {.names = "--better",
                                       .value_name = "lower|higher",
                                       .help = "Its good direction, where the files do not say.",
                                       .choices = {"lower", "higher"}}),
      {.names = "--threshold",
       .value_name = "PERCENT",
       .help = "The smallest change that matters (default 1, or 5 for the classic rule).",
       .apply = stores(settings.judging.threshold, parse_percent)},
      {.names = "--drift",
       .value_name = "PERCENT",
       .help = "How far two runs of one program may differ on your machine.",
       .apply = stores(settings.judging.drift, parse_percent)},
      choice_flag<compare::rule>(
          "rule", settings.judging.rule,
          {.names = "--rule",
           .value_name = "drift|classic",
           .help = "classic: a change is at least the threshold, and more than both sides' noise.",
           .choices = {"drift", "classic"}}),
      {.names = "--threshold-diff",
       .value_name = "FRACTION",
       .help = "Leave smaller changes out of the tables; they still count.",
       .apply = stores(options.hide_below, fraction)},
      switch_flag("--ignore-devices", "Do not warn when the machines differ.",
                  settings.ignore_machines),
  };
}
}  // namespace

subcommand compare_command(const std::string& command_line) {
  const auto options = std::make_shared<compare_options>();
  return {.name = "compare",
          .summary = "Compare result files that were saved earlier.",
          .details =
              "Reads NVBench JSON and CSV, Google Benchmark, hyperfine, pytest-benchmark and "
              "photofinish's own files.",
          .flags = concatenated({path_flags(*options), filter_flags(options->request.filter),
                                 judging_flags(*options),
                                 output_flags(options->output, output_format::html)}),
          .examples = {{"Two runs", "photofinish compare main.json branch.json"},
                       {"Two folders, whose files pair by name, as a web page",
                        "photofinish compare main/ branch/ -o report.html"},
                       {"Repeated runs, which can show smaller changes",
                        "photofinish compare --base a1.json a2.json --target b1.json b2.json"}},
          .exits = {.fine = "No regression.",
                    .regression = "A regression.",
                    .could_not_finish =
                        "No state could be compared, or the report could not be written."},
          .run = [=] { return run(*options, command_line); }};
}
}  // namespace photofinish::cli
