#include "ab/ab.hpp"
#include "cli/build_flags.hpp"
#include "cli/confirmation.hpp"
#include "cli/history_flag.hpp"
#include "cli/pull_request_flags.hpp"
#include "cli/resume_flag.hpp"
#include "store/history.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
struct plan_options {
  bool dry_run = false;
  bool yes = false;
  std::string history;
};

compare::shard shard_in(const std::string& text) {
  const auto slash = text.find('/');
  if (slash == std::string::npos) throw bad_input(formatted("'{}' is not K/N, like 2/4", text));
  const auto count = whole_number(text.substr(slash + 1), 1, compare::shard::most);
  return {.index = static_cast<std::size_t>(whole_number(text.substr(0, slash), 1, count)),
          .count = static_cast<std::size_t>(count)};
}

exit_code run(const race_options& options, const pull_request_options& for_pull_request,
              const plan_options& planning) {
  const auto& asked = options.request;
  if (asked.executables &&
      (!asked.target.empty() || !asked.base.empty() || !asked.suites.empty())) {
    throw bad_input("--executables uses no git, so it takes no TARGET, --base or --suite");
  }
  if (asked.executables) refuse_build_folders(asked.build);
  check(for_pull_request, asked);
  catch_interrupts();
  if (planning.dry_run) {
    print(ab::dry_run(asked), options.output);
    return exit_code::fine;
  }
  const bool asks = !planning.yes && !asked.executables && someone_can_answer();
  const auto result = ab::run(asked, asks ? confirm : ab::confirmation{});
  if (!result) throw cannot_finish("the plan was declined, so nothing was built or raced");
  store::record(*result, planning.history);
  return deliver(*result, options.output, for_pull_request);
}

flag_list side_flags(ab::request& asked) {
  return {
      {.names = "TARGET",
       .help = "A branch, tag or commit (default: the working tree, with its uncommitted and "
               "untracked files).",
       .apply = stores(asked.target),
       .takes = value_kind::git_ref},
      {.names = "--base",
       .value_name = "REF",
       .help = "What to race against (default: where the target left upstream main).",
       .apply = stores(asked.base),
       .takes = value_kind::git_ref},
      {.names = "--executables",
       .value_name = "BASE TARGET",
       .help = "Race two programs that are already built.",
       .apply =
           [&asked](values given) { asked.executables = {.base = given[0], .target = given[1]}; },
       .takes = value_kind::file,
       .value_count = 2}};
}

flag_list course_flags(ab::request& asked, plan_options& planning) {
  return {
      switch_flag("--dry-run",
                  "Print the plan and how long it should take. Build and race nothing.",
                  planning.dry_run),
      switch_flag("-y,--yes", "On a terminal, do not ask before starting.", planning.yes),
      switch_flag("--explain",
                  "After the race, trace the 10 most changed GPU states, and say what differs in "
                  "their launches, grids, registers and memory.",
                  asked.explain),
      history_flag(planning.history),
      {.names = "--shard",
       .value_name = "K/N",
       .help = "Race only the K-th of N parts of the states, from 1. `merge` joins the parts.",
       .apply = stores(asked.race.shard, shard_in)}};
}
}  // namespace

subcommand ab_command() {
  const auto options = std::make_shared<race_options>();
  const auto planning = std::make_shared<plan_options>();
  const auto for_pull_request = std::make_shared<pull_request_options>();
  auto& asked = options->request;
  auto flags = concatenated(
      {side_flags(asked), pull_request_flags(asked, *for_pull_request),
       race_flags(*options, output_format::html), course_flags(asked, *planning),
       spread_flags(asked.spread, compare::shard::most), target_build_flags(asked.build),
       base_build_flags(asked.build), cache_flags(asked.build.cache)});
  const auto resuming = add_resume_flag(flags);
  return {
      .name = "ab",
      .summary = "Race a change against main.",
      .details =
          "It builds the suites that the change touches, on both sides, and races a skim of their "
          "states. Your branch, index, stash and sources are never touched.",
      .flags = std::move(flags),
      .examples = {{"The working tree against where it left main", "photofinish ab"},
                   {"The last commit against the one before", "photofinish ab HEAD --base HEAD~1"},
                   {"Look closely at two sizes of one benchmark",
                    "photofinish ab -b copy -a 'items[pow2]=[20,25]' --threshold 0.5"},
                   {"Race a pull request, and post the report on it",
                    "photofinish ab --pr 123 --comment"},
                   {"Two built programs, with no git and no configuration",
                    "photofinish ab --executables ./old ./new"}},
      .exits = {.fine = "No regression.",
                .regression = "A state is slower, or fails on the target only.",
                .could_not_finish = "The race could not finish."},
      .run = [=] {
        if (!resuming->folder) return run(*options, *for_pull_request, *planning);
        const auto result = resume(*resuming, *options, *for_pull_request);
        store::record(result, planning->history);
        return deliver(result, options->output, *for_pull_request);
      }};
}
}  // namespace photofinish::cli
