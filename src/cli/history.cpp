#include "store/history.hpp"
#include "cli/filter_flags.hpp"
#include "cli/output.hpp"

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;

struct history_options {
  std::string file;
  std::vector<std::string> imports;
  bool last_raced = false;
  std::optional<std::string> announcer;
  saved::state_filter filter;
  output_options output;
};

void check_one_job(const history_options& options) {
  const auto& output = options.output;
  const bool shows = !options.filter.is_empty() || output.asked_format || !output.file.empty() ||
                     output.listing != report::extent::brief;
  const std::vector jobs{shows, !options.imports.empty(), options.last_raced,
                         options.announcer.has_value()};
  if (std::ranges::count(jobs, true) > 1) {
    throw bad_input("--import, --last-raced and --announce each take no flag but --history");
  }
  if (options.announcer && trimmed(*options.announcer).empty()) {
    throw bad_input("--announce needs a command that posts the alert");
  }
}

exit_code run(const history_options& options) {
  check_one_job(options);
  const auto file = store::chosen_file(options.file);
  if (!options.imports.empty()) {
    progress::say(store::import_races(options.imports, file));
  } else if (options.announcer) {
    progress::say(store::announce(file, *options.announcer));
  } else if (options.last_raced) {
    const auto sha = store::last_raced(file);
    if (!sha.empty()) write_all(STDOUT_FILENO, sha + "\n", "the standard output");
  } else if (std::error_code error; fs::equivalent(file, options.output.file, error)) {
    throw bad_input("the report would overwrite the history, " + file.string());
  } else {
    print(store::read_trends(file, options.filter), options.output);
  }
  return exit_code::fine;
}
}  // namespace

subcommand history_command() {
  const auto options = std::make_shared<history_options>();
  std::vector<flag> flags{
      {.names = "--history",
       .value_name = "FILE",
       .help = "The history (default: $PHOTOFINISH_HISTORY, or this repository's own).",
       .apply = [options](values given) { options->file = given[0]; }},
      {.names = "--import",
       .value_name = "PATH...",
       .help = "Add saved races: files, or each comparison.json under a folder.",
       .apply = [options](values given) { options->imports = given; },
       .values = flag::any_number},
      {.names = "--last-raced",
       .help = "Print the latest commit in HEAD's history that was a race's target, if any was.",
       .apply = [options](values) { options->last_raced = true; },
       .values = 0},
      {.names = "--announce",
       .value_name = "COMMAND",
       .help = "Pipe the regressions not yet announced to this shell command, as Markdown. If it "
               "fails, they are kept for the next time.",
       .apply = [options](values given) { options->announcer = given[0]; }},
  };
  std::ranges::move(filter_flags({options, &options->filter}), std::back_inserter(flags));
  std::ranges::move(output_flags({options, &options->output}, output_format::html),
                    std::back_inserter(flags));
  return {.name = "history",
          .summary = "Show each state's trend across the commits that were raced.",
          .details =
              "There is no CSV view.\n\n"
              "Exit status: 0 done, whatever the trends; 2 bad usage or input;\n"
              "3 the history could not be written, or the command of --announce failed.",
          .flags = std::move(flags),
          .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
