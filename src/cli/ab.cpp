#include "ab/ab.hpp"
#include "cli/build_flags.hpp"
#include "cli/pull_request_flags.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
exit_code run(const race_options& options, const pull_request_options& for_pull_request) {
  const auto& asked = options.request;
  if (asked.executables &&
      (!asked.target.empty() || !asked.base.empty() || !asked.suites.empty())) {
    throw bad_input("--executables uses no git, so it takes no TARGET, --base or --suite");
  }
  if (asked.executables) refuse_build_folders(asked.build);
  check(for_pull_request, asked);
  catch_interrupts();
  return deliver(ab::run(asked), options.output, for_pull_request);
}
}  // namespace

subcommand ab_command() {
  const auto options = std::make_shared<race_options>();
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
  };
  const auto for_pull_request = std::make_shared<pull_request_options>();
  std::ranges::move(pull_request_flags(options, for_pull_request), std::back_inserter(flags));
  add_build_flags(flags, {options, &options->request.build}, true);
  std::ranges::move(race_flags(options, output_format::html), std::back_inserter(flags));
  return {.name = "ab",
          .summary = "Race a change against main.",
          .details =
              "Exit status: 0 no regression, 1 a regression, 2 bad usage or input,\n"
              "3 the race could not finish.",
          .flags = std::move(flags),
          .run = [=] { return run(*options, *for_pull_request); }};
}
}  // namespace photofinish::cli
