#include "cli/history_flag.hpp"
#include "cli/output.hpp"
#include "saved/saved.hpp"
#include "store/history.hpp"

namespace photofinish::cli {
namespace {
struct merge_options {
  std::vector<std::string> paths;
  bool report_only = false;
  std::string history;
  output_options output;
};

exit_code run(const merge_options& options) {
  if (options.paths.empty()) throw bad_input("name the shards to merge");
  const auto whole = saved::merge_paths(options.paths, options.output.file);
  store::record(whole, options.history);
  const auto code = exit_code_of(whole, options.report_only);
  print(whole, options.output);
  return code;
}
}  // namespace

subcommand merge_command() {
  const auto options = std::make_shared<merge_options>();
  std::vector<flag> flags{{.names = "SHARD",
                           .help = "Each shard's comparison.json or results folder, in any order.",
                           .apply = [options](const auto& given) { options->paths = given; },
                           .values = flag::any_number},
                          {.names = "--report-only",
                           .help = "Exit with 0 for a regression too.",
                           .apply = [options](const auto&) { options->report_only = true; },
                           .values = 0},
                          history_flag({options, &options->history})};
  std::ranges::move(output_flags({options, &options->output}, output_format::html),
                    std::back_inserter(flags));
  return {.name = "merge",
          .summary = "Join the shards of a race into one report.",
          .details =
              "Exit status: 0 no regression, 1 a regression, 2 bad usage or input, such as a\n"
              "missing, repeated or foreign shard, 3 a shard did not finish.",
          .flags = std::move(flags),
          .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
