#pragma once

#include "cli/command.hpp"

#include <memory>

namespace photofinish::cli {
/// For a command that records its race.
inline flag history_flag(const std::shared_ptr<std::string>& choice) {
  return {.names = "--history",
          .value_name = "FILE|off",
          .help =
              "Where to record the race (default: $PHOTOFINISH_HISTORY, or this repository's own "
              "history).",
          .apply = [choice](const auto& given) { *choice = given[0]; }};
}
}  // namespace photofinish::cli
