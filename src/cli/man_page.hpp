#pragma once

#include "cli/command.hpp"

namespace photofinish::cli {
/// In roff, with the `man` macros.
std::string man_page(const subcommand& root);
}  // namespace photofinish::cli
