#include "ab/ab.hpp"
#include "cli/build_flags.hpp"
#include "cli/shared_flags.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
subcommand calibrate_command() {
  const auto options = std::make_shared<race_options>();
  const auto races = std::make_shared<std::size_t>(10);
  std::vector<flag> flags{
      {.names = "PROGRAM",
       .help = "A built program (default: the working tree's suites).",
       .apply =
           [options](const auto& given) {
             options->request.executables = {.base = given[0], .target = given[0]};
           }},
      {.names = "--races",
       .value_name = "N",
       .help = "How many races to run, within the budget (default 10).",
       .apply = [races](const auto& given) { *races = whole_number(given[0], 1, 10'000); }},
  };
  add_build_flags(flags, {options, &options->request.build}, false);
  std::ranges::move(race_flags(options, output_format::json), std::back_inserter(flags));
  return {.name = "calibrate",
          .summary = "Measure false alarms and sensitivity here.",
          .details = "Races one program against itself, so every change it reports is false.",
          .flags = std::move(flags),
          .run = [options, races] {
            catch_interrupts();
            print(ab::calibrate(options->request, *races), options->output);
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
