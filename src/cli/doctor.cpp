#include "cli/output.hpp"
#include "setup/checks.hpp"
#include "support/files.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
std::string view_of(const setup::findings& found, output_format format) {
  if (format == output_format::json) return setup::json_view(found);
  if (format == output_format::markdown) return setup::markdown_view(found);
  return setup::text_view(found, terminal_at(STDOUT_FILENO).columns);
}

exit_code run(const output_options& options) {
  catch_interrupts();
  const auto project = setup::check_project();
  auto found = setup::check_gpus(project.needs_gpu);
  std::ranges::move(setup::check_tools(), std::back_inserter(found));
  std::ranges::copy(project.found, std::back_inserter(found));
  print_text(view_of(found, options.format()));
  const bool can_race =
      std::ranges::count(found, setup::severity::problem, &setup::finding::level) == 0;
  return can_race ? exit_code::fine : exit_code::could_not_finish;
}
}  // namespace

subcommand doctor_command() {
  const auto options = std::make_shared<output_options>();
  return {
      .name = "doctor",
      .summary = "Check the GPU, the tools and the configuration.",
      .flags = output_flags(*options, output_format::json),
      .examples = {{"Before the first race on this machine", "photofinish doctor"},
                   {"To paste into a bug report", "photofinish doctor --format markdown"}},
      .exits = {.fine = "At most warnings.", .could_not_finish = "Something would stop a race."},
      .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
