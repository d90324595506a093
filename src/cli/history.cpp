#include "store/history.hpp"
#include "cli/filter_flags.hpp"
#include "cli/output.hpp"

namespace photofinish::cli {
namespace {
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
    if (!sha.empty()) print_text(sha + "\n");
  } else if (std::error_code error; fs::equivalent(file, options.output.file, error)) {
    throw bad_input("the report would overwrite the history, " + file.string());
  } else {
    print(store::read_trends(file, options.filter), options.output);
  }
  return exit_code::fine;
}

flag_list output_flags_without_csv(output_options& output) {
  auto flags = output_flags(output, output_format::html);
  auto& format = flags.front();
  std::erase(format.choices, "csv");
  format.help = format_flag(format.choices).help;
  return flags;
}
}  // namespace

subcommand history_command() {
  const auto options = std::make_shared<history_options>();
  const flag_list own{
      {.names = "--history",
       .value_name = "FILE",
       .help = "The history (default: $PHOTOFINISH_HISTORY, or this repository's own).",
       .apply = stores(options->file),
       .takes = value_kind::file},
      {.names = "--import",
       .value_name = "PATH...",
       .help = "Add saved races: files, or each comparison.json under a folder.",
       .apply = adds_to(options->imports),
       .takes = value_kind::file,
       .value_count = flag::any_number},
      switch_flag("--last-raced",
                  "Print the latest commit in HEAD's history that was a race's target, if any was.",
                  options->last_raced),
      {.names = "--announce",
       .value_name = "COMMAND",
       .help = "Pipe the regressions not yet announced to this shell command, as Markdown. If it "
               "fails, they are kept for the next time.",
       .apply = stores(options->announcer)},
  };
  return {.name = "history",
          .summary = "Show each state's trend across the commits that were raced.",
          .flags = concatenated(
              {own, filter_flags(options->filter), output_flags_without_csv(options->output)}),
          .examples = {{"Every state's trend, and its last step", "photofinish history"},
                       {"One state, commit by commit", "photofinish history -b copy -a items=4096"},
                       {"Add races that were saved elsewhere",
                        "photofinish history --import ci-results/"}},
          .exits = {.fine = "Done, whatever the trends.",
                    .could_not_finish =
                        "The history could not be written, or the command of --announce failed."},
          .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
