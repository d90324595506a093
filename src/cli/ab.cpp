#include "ab/ab.hpp"
#include "cli/shared_flags.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
exit_code run(const race_options& options) {
  const auto& asked = options.request;
  if (asked.executables &&
      (!asked.target.empty() || !asked.base.empty() || !asked.suites.empty())) {
    throw bad_input("--executables uses no git, so it takes no TARGET, --base or --suite");
  }
  catch_interrupts();
  const auto result = ab::run(asked);
  const auto code = exit_code_of(result);
  print(result, options.output);
  return code;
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
  std::ranges::move(race_flags(options, output_format::html), std::back_inserter(flags));
  return {.name = "ab",
          .summary = "Race a change against main.",
          .details =
              "Exit status: 0 no regression, 1 a regression, 2 bad usage or input,\n"
              "3 the race could not finish.",
          .flags = std::move(flags),
          .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
