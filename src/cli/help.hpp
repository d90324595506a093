#pragma once

#include "cli/command.hpp"

/// `--help`, and the parts of it that the manual shares. A `path` is a command's whole name, like
/// "photofinish ci matrix".
namespace photofinish::cli {
struct definition {
  std::string term;
  std::string meaning;
};

/// Its flags, then those that the parser itself answers.
flag_list documented_flags(const subcommand& command, const std::string& path);

/// What follows the path: "[TARGET] [FLAGS]".
std::string synopsis(const subcommand& command);

std::vector<definition> summaries_of_children(const subcommand& command);
std::vector<definition> exit_statuses(const subcommand& command);

std::string help_text(const subcommand& command, const std::string& path);
}  // namespace photofinish::cli
