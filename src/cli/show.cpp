#include "cli/filter_flags.hpp"
#include "cli/output.hpp"
#include "saved/saved.hpp"
#include "support/error.hpp"

namespace photofinish::cli {
subcommand show_command() {
  const auto output = std::make_shared<output_options>();
  const auto filter = std::make_shared<saved::state_filter>();
  const auto file = std::make_shared<std::string>();
  const flag_list own{{.names = "FILE",
                       .help = "A result file, a saved comparison, or a race's folder.",
                       .apply = stores(*file),
                       .takes = value_kind::file,
                       .required = true}};
  return {.name = "show",
          .summary = "Show a result file, or a saved comparison again.",
          .flags = concatenated(
              {own, filter_flags(*filter), output_flags(*output, output_format::html)}),
          .examples = {{"One run", "photofinish show branch.json"},
                       {"A saved race, as Markdown",
                        "photofinish show benchmark_compare/20260105_031500 --format markdown"}},
          .exits = {.fine = "Shown, whatever the verdict."},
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
