#include "cli/build_flags.hpp"
#include "workspace/cleaning.hpp"

namespace photofinish::cli {
subcommand clean_command() {
  const auto asked = std::make_shared<workspace::clean_request>();
  return {.name = "clean",
          .summary = "Remove this repository's cached builds.",
          .details = "Your own build folders, your results and a running race's cache stay.",
          .flags = {{.names = "--all",
                     .help = "Remove every repository's. This works in any folder.",
                     .apply = [asked](const auto&) { asked->all = true; },
                     .values = 0},
                    {.names = "--dry-run",
                     .help = "Only say what would be removed.",
                     .apply = [asked](const auto&) { asked->dry_run = true; },
                     .values = 0},
                    cache_dir_flag({asked, &asked->cache})},
          .run = [asked] {
            write_all(STDOUT_FILENO, workspace::clean(*asked), "standard output");
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
