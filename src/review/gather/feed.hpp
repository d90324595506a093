#pragma once

#include "support/process.hpp"

namespace photofinish::review {
struct fed_program {
  std::optional<exit_status> status;  // nothing if it was stopped at a limit
  std::string output;
};

/// Runs a program with `input` as its standard input. Its standard error is ours.
fed_program feed(command program, const std::string& input, double seconds, std::size_t most_bytes);
}  // namespace photofinish::review
