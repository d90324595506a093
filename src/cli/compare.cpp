#include "cli/filter_flags.hpp"
#include "cli/output.hpp"
#include "saved/saved.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;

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

std::vector<flag> path_flags(const std::shared_ptr<compare_options>& options) {
  std::vector<flag> flags{{.names = "PATHS",
                           .help = "BASE TARGET: two result files, or two folders of them.",
                           .apply = [options](values given) { options->positional = given; },
                           .values = flag::any_number}};
  for (const auto one : results::both_sides) {
    flags.push_back(
        {.names = std::string("--") + name(one),
         .value_name = "PATH...",
         .help = formatted("Instead, repeated runs of the {}.", name(one)),
         .apply =
             [=](values given) { options->request.paths[one].assign(given.begin(), given.end()); },
         .values = flag::any_number});
  }
  return flags;
}

std::vector<flag> judging_flags(const std::shared_ptr<compare_options>& options) {
  const std::shared_ptr<compare::file_settings> settings(options, &options->request.settings);
  return {
      {.names = "--metric",
       .value_name = "NAME",
       .help = "What decides: time (default), batch, cpu, throughput, bandwidth, memory, or any "
               "name that `show` lists.",
       .apply = [=](values given) { settings->metric = given[0]; }},
      {.names = "--better",
       .value_name = "lower|higher",
       .help = "Its good direction, where the files do not say.",
       .apply =
           [=](values given) {
             settings->better =
                 choice<results::direction>("direction", given[0], {"lower", "higher"});
           }},
      {.names = "--threshold",
       .value_name = "PERCENT",
       .help = "The smallest change that matters (default 1, or 5 for the classic rule).",
       .apply = [=](values given) { settings->judging.threshold = parse_percent(given[0]); }},
      {.names = "--drift",
       .value_name = "PERCENT",
       .help = "How far two runs of one program may differ on your machine.",
       .apply = [=](values given) { settings->judging.drift = parse_percent(given[0]); }},
      {.names = "--rule",
       .value_name = "drift|classic",
       .help = "classic: a change is at least the threshold, and more than both sides' noise.",
       .apply =
           [=](values given) {
             settings->judging.rule = choice<compare::rule>("rule", given[0], {"drift", "classic"});
           }},
      {.names = "--threshold-diff",
       .value_name = "FRACTION",
       .help = "Leave smaller changes out of the tables; they still count.",
       .apply = [=](values given) { options->hide_below = fraction(given[0]); }},
      {.names = "--ignore-devices",
       .help = "Do not warn when the machines differ.",
       .apply = [=](values) { settings->ignore_machines = true; },
       .values = 0},
  };
}
}  // namespace

subcommand compare_command(const std::string& command_line) {
  const auto options = std::make_shared<compare_options>();
  std::vector<flag> flags;
  for (auto group :
       {path_flags(options), filter_flags({options, &options->request.filter}),
        judging_flags(options), output_flags({options, &options->output}, output_format::html)}) {
    std::ranges::move(group, std::back_inserter(flags));
  }
  return {.name = "compare",
          .summary = "Compare result files that were saved earlier.",
          .details =
              "Reads NVBench JSON and CSV, Google Benchmark, hyperfine, pytest-benchmark and\n"
              "photofinish's own files.\n\n"
              "Exit status: 0 no regression, 1 a regression, 2 bad usage or input,\n"
              "3 no state could be compared, or the report could not be written.",
          .flags = std::move(flags),
          .run = [=] { return run(*options, command_line); }};
}
}  // namespace photofinish::cli
