#pragma once

#include "transfer/measure/request.hpp"

namespace photofinish::transfer {
enum class output_format { text, markdown, json };

struct command_line {
  request asked;
  output_format format = output_format::text;
  std::optional<std::string> json_path;
  std::optional<std::string> plot_path;
  bool shows_every_run = false;
  bool only_lists = false;
  /// The help or the version, if that is all that was asked for.
  std::optional<std::string> reply;
};

/// @throws bad_input
command_line parse_command_line(int argc, char** argv);
}  // namespace photofinish::transfer
