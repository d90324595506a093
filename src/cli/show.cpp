#include "cli/filter_flags.hpp"
#include "cli/output.hpp"
#include "saved/saved.hpp"
#include "support/error.hpp"

namespace photofinish::cli {
subcommand show_command() {
  const auto output = std::make_shared<output_options>();
  const auto filter = std::make_shared<saved::state_filter>();
  const auto file = std::make_shared<std::string>();
  std::vector<flag> flags{{.names = "FILE",
                           .help = "A result file, a saved comparison, or a race's folder.",
                           .apply = [file](const auto& given) { *file = given[0]; }}};
  std::ranges::move(filter_flags(filter), std::back_inserter(flags));
  std::ranges::move(output_flags(output, output_format::html), std::back_inserter(flags));
  return {.name = "show",
          .summary = "Show a result file, or a saved comparison again.",
          .details = "Exit status: 0 shown, whatever the verdict; 2 bad usage or input.",
          .flags = std::move(flags),
          .run = [=] {
            if (file->empty()) throw bad_input("name the FILE to show");
            const auto samples =
                output->plots_samples() ? formats::samples::load : formats::samples::leave;
            std::visit([&](const auto& content) { print(content, *output); },
                       saved::open(*file, *filter, samples, output->file));
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
