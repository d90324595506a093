#include "ab/ab.hpp"
#include "cli/build_flags.hpp"
#include "cli/race_flags.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
subcommand calibrate_command() {
  const auto options = std::make_shared<race_options>();
  const auto races = std::make_shared<std::size_t>(10);
  auto& asked = options->request;
  const flag_list own{
      {.names = "PROGRAM",
       .help = "A built program (default: the working tree's suites).",
       .apply =
           [&asked](values given) { asked.executables = {.base = given[0], .target = given[0]}; },
       .takes = value_kind::file},
      {.names = "--races",
       .value_name = "N",
       .help = "How many races to run, within the budget (default 10).",
       .apply = stores_number(*races, 1, 10'000)},
  };
  return {.name = "calibrate",
          .summary = "Measure false alarms and sensitivity here.",
          .details = "Races one program against itself, so every change it reports is false.",
          .flags = concatenated({own, race_flags(*options, output_format::json),
                                 target_build_flags(asked.build), cache_flags(asked.build.cache)}),
          .examples = {{"The working tree's suites", "photofinish calibrate"},
                       {"One built program, more thoroughly",
                        "photofinish calibrate ./my_bench --races 30 --budget 20m"}},
          .exits = {.fine = "It has a result, whatever that says."},
          .run = [options, races] {
            catch_interrupts();
            print(ab::calibrate(options->request, *races), options->output);
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
