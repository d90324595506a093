#pragma once

#include "cli/command.hpp"

namespace photofinish::cli {
/// For a command that records its race.
inline flag history_flag(std::string& choice) {
  return {.names = "--history",
          .value_name = "FILE|off",
          .help =
              "Where to record the race (default: $PHOTOFINISH_HISTORY, or this repository's own "
              "history).",
          .apply = stores(choice),
          .takes = value_kind::file};
}
}  // namespace photofinish::cli
