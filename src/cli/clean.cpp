#include "cli/build_flags.hpp"
#include "cli/output.hpp"
#include "workspace/cleaning.hpp"

namespace photofinish::cli {
subcommand clean_command() {
  const auto asked = std::make_shared<workspace::clean_request>();
  return {
      .name = "clean",
      .summary = "Remove this repository's cached builds.",
      .details = "Your own build folders, your results and a running race's cache stay.",
      .flags = {switch_flag("--all", "Remove every repository's. This works in any folder.",
                            asked->all),
                switch_flag("--dry-run", "Only say what would be removed.", asked->dry_run),
                cache_dir_flag(asked->cache)},
      .examples = {{"This repository's builds", "photofinish clean"},
                   {"See what all repositories' builds take", "photofinish clean --all --dry-run"}},
      .exits = {.could_not_finish = "It could not finish, as when a race is using the cache."},
      .run = [asked] {
        print_text(workspace::clean(*asked));
        return exit_code::fine;
      }};
}
}  // namespace photofinish::cli
