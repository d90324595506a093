#include "cli/shared_flags.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <limits>
#include <random>

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;
}  // namespace

race_options::race_options() { request.race.seed = std::random_device{}(); }

std::int64_t whole_number(const std::string& text, std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(text);
  if (number && *number >= least && *number <= most) return *number;
  throw bad_input(formatted("'{}' is not a whole number from {} to {}", text, least, most));
}

std::vector<flag> race_flags(const std::shared_ptr<race_options>& options, output_format last) {
  const std::shared_ptr<ab::request> asked(options, &options->request);
  std::vector<flag> flags{
      {.names = "-b,--benchmark",
       .value_name = "NAME",
       .help = "Race only this benchmark. Repeatable; passed to both sides.",
       .apply =
           [asked](values given) {
             asked->selection.insert(asked->selection.end(), {"-b", given[0]});
             asked->race.benchmarks.push_back(given[0]);
           },
       .repeatable = true},
      {.names = "-a,--axis",
       .value_name = "NAME=VALUES",
       .help = "Replace an axis's values. Repeatable; passed to both sides.",
       .apply =
           [asked](values given) {
             asked->selection.insert(asked->selection.end(), {"-a", given[0]});
           },
       .repeatable = true},
      {.names = "--suite",
       .value_name = "NAME",
       .help = "Race only this suite of photofinish.toml. Repeatable.",
       .apply = [asked](values given) { asked->suites.push_back(given[0]); },
       .repeatable = true},
      {.names = "--all-suites",
       .help = "Race every suite, not only those that the change suggests.",
       .apply = [asked](values) { asked->all_suites = true; },
       .values = 0},
      {.names = "--full",
       .help = "Race every state (default: a suite's skim, or else the ends and the middle of each "
               "axis).",
       .apply = [asked](values) { asked->full = true; },
       .values = 0},
      {.names = "--threshold",
       .value_name = "PERCENT",
       .help = "The smallest change that matters (default 1).",
       .apply = [asked](values given) { asked->race.threshold = parse_percent(given[0]); }},
      {.names = "--budget",
       .value_name = "TIME",
       .help = "The most time to spend, builds aside, like 90s or 5m (default 10m).",
       .apply = [asked](values given) { asked->race.budget = parse_duration(given[0]); }},
      {.names = "--timeout",
       .value_name = "TIME",
       .help = "A side that is silent this long has hung (default: an eighth of the budget, and "
               "at least 5s).",
       .apply = [asked](values given) { asked->race.timeout = parse_duration(given[0]); }},
      {.names = "--seed",
       .value_name = "N",
       .help = "Fixes the order of the states.",
       .apply =
           [asked](values given) {
             asked->race.seed = whole_number(given[0], 0, std::numeric_limits<std::int64_t>::max());
           }},
      {.names = "--in-turn",
       .help = "Run the sides as whole processes in turn, when the GPU has no room for both.",
       .apply = [asked](values) { asked->race.in_turn = true; },
       .values = 0},
      {.names = "--gpu",
       .value_name = "INDEX",
       .help = "Use only this GPU, as nvidia-smi numbers them (default: any that is idle).",
       .apply = [asked](values given) { asked->gpu.index = whole_number(given[0], 0, 1023); }},
      {.names = "--gpu-wait",
       .value_name = "TIME",
       .help = "How long to wait for an idle GPU (default 30s).",
       .apply = [asked](values given) { asked->gpu.patience = parse_duration(given[0]); }},
      {.names = "--allow-busy-gpu",
       .help = "Race even beside other processes on the GPU.",
       .apply = [asked](values) { asked->gpu.allow_busy = true; },
       .values = 0},
      {.names = "--output-dir",
       .value_name = "DIR",
       .help = "Where each race's folder goes (default benchmark_compare).",
       .apply = [asked](values given) { asked->output_folder = given[0]; }},
  };
  std::ranges::move(output_flags({options, &options->output}, last), std::back_inserter(flags));
  return flags;
}
}  // namespace photofinish::cli
