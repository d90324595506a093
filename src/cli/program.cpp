#include "cli/command.hpp"

namespace photofinish::cli {
subcommand program(const std::string& command_line) {
  return {.name = "photofinish",
          .summary = "Tells whether a change makes GPU code faster or slower than main.",
          .details =
              "It builds both sides, races them in turns on one GPU, and gives a verdict with a "
              "stated error rate. Each command has a --help of its own.",
          .examples = {{"Describe this CMake project's benchmarks, once", "photofinish init"},
                       {"Race the working tree against main", "photofinish ab"},
                       {"Compare two result files, with no GPU",
                        "photofinish compare main.json branch.json"}},
          .exits = {.fine = "Done, with no regression.",
                    .regression = "A regression, or another finding that the command looks for."},
          .children = {ab_command(), compare_command(command_line), show_command(), merge_command(),
                       comment_command(), bisect_command(), history_command(), tune_command(),
                       review_command(), ci_command(), calibrate_command(), init_command(),
                       doctor_command(), clean_command(), manual_command(), completions_command()}};
}
}  // namespace photofinish::cli
