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
}  // namespace

subcommand ab_command() {
  const auto options = std::make_shared<race_options>();
  const auto planning = std::make_shared<plan_options>();
  const std::shared_ptr<ab::spread_request> spread(options, &options->request.spread);
  std::vector<flag> flags{
      {.names = "TARGET",
       .help = "A branch, tag or commit (default: the working tree, with its uncommitted and "
               "untracked files).",
       .apply = [options](const auto& given) { options->request.target = given[0]; }},
      {.names = "--base",
       .value_name = "REF",
       .help = "What to race against (default: where the target left upstream main).",
       .apply = [options](const auto& given) { options->request.base = given[0]; }},
      {.names = "--executables",
       .value_name = "BASE TARGET",
       .help = "Race two programs that are already built.",
       .apply =
           [options](const auto& given) {
             options->request.executables = {.base = given[0], .target = given[1]};
           },
       .values = 2},
      {.names = "--shard",
       .value_name = "K/N",
       .help = "Race only the K-th of N parts of the states, from 1. `merge` joins the parts.",
       .apply = [options](const auto& given) { options->request.race.shard = shard_in(given[0]); }},
      {.names = "--explain",
       .help = "After the race, trace the 10 most changed GPU states, and say what differs in "
               "their launches, grids, registers and memory.",
       .apply = [options](const auto&) { options->request.explain = true; },
       .values = 0},
      {.names = "--max-gpus",
       .value_name = "N",
       .help = "Spread the states over at most N idle GPUs (default: all of one model).",
       .apply =
           [spread](const auto& given) { spread->most_gpus = whole_number(given[0], 1, 1024); }},
      {.names = "--slurm",
       .value_name = "N",
       .help = "Build here, and race N shards as a Slurm job array.",
       .apply =
           [spread](const auto& given) {
             spread->slurm_shards = whole_number(given[0], 1, compare::shard::most);
           }},
      {.names = "--sbatch",
       .value_name = "OPTION",
       .help = "Pass an option to sbatch, as in --sbatch=--gres=gpu:1. Repeatable.",
       .apply = [spread](const auto& given) { spread->sbatch_options.push_back(given[0]); },
       .repeatable = true},
      {.names = "--dry-run",
       .help = "Print the plan and how long it should take. Build and race nothing.",
       .apply = [planning](const auto&) { planning->dry_run = true; },
       .values = 0},
      history_flag({planning, &planning->history}),
      {.names = "-y,--yes",
       .help = "On a terminal, do not ask before starting.",
       .apply = [planning](const auto&) { planning->yes = true; },
       .values = 0},
  };
  const auto for_pull_request = std::make_shared<pull_request_options>();
  std::ranges::move(pull_request_flags(options, for_pull_request), std::back_inserter(flags));
  add_build_flags(flags, {options, &options->request.build}, true);
  std::ranges::move(race_flags(options, output_format::html), std::back_inserter(flags));
  const auto resuming = add_resume_flag(flags);
  return {.name = "ab",
          .summary = "Race a change against main.",
          .details =
              "Exit status: 0 no regression, 1 a regression, 2 bad usage or input,\n"
              "3 the race could not finish.",
          .flags = std::move(flags),
          .run = [=] {
            if (!resuming->folder) return run(*options, *for_pull_request, *planning);
            const auto result = resume(*resuming, *options, *for_pull_request);
            store::record(result, planning->history);
            return deliver(result, options->output, *for_pull_request);
          }};
}
}  // namespace photofinish::cli
