#include "cli/output.hpp"
#include "support/files.hpp"

namespace photofinish::cli {
subcommand show_command() {
  const auto output = std::make_shared<output_options>();
  const auto file = std::make_shared<std::string>();
  auto flags = output_flags(output, output_format::html);
  flags.push_back({.names = "FILE",
                   .help = "A saved comparison.",
                   .apply = [file](const auto& given) { *file = given[0]; }});
  return {.name = "show",
          .summary = "Show a saved comparison again.",
          .flags = std::move(flags),
          .run = [=] {
            print(report::read_comparison(read_file(*file, 1U << 30U)), *output);
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
