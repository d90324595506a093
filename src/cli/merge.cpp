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
  const flag_list own{{.names = "SHARD",
                       .help = "Each shard's comparison.json or results folder, in any order.",
                       .apply = adds_to(options->paths),
                       .takes = value_kind::file,
                       .value_count = flag::any_number,
                       .required = true},
                      report_only_flag(options->report_only),
                      history_flag(options->history)};
  return {
      .name = "merge",
      .summary = "Join the shards of a race into one report.",
      .flags = concatenated({own, output_flags(options->output, output_format::html)}),
      .examples = {{"After each job ran `ab --shard K/N -o shard-K.json`",
                    "photofinish merge shard-*.json -o report.html"}},
      .exits = {.fine = "No regression.",
                .regression = "A regression.",
                .bad_input = "Bad usage or input, such as a missing, repeated or foreign shard.",
                .could_not_finish = "A shard did not finish."},
      .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
