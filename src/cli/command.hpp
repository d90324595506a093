#pragma once

#include <functional>
#include <string>
#include <vector>

/// Commands are described as data, so that only parser.cpp compiles the flag library.
namespace photofinish::cli {
enum class exit_code { fine = 0, regression = 1, bad_input = 2, could_not_finish = 3 };

struct flag {
  std::string names;  // "-b,--benchmark", or a bare word for a positional argument
  std::string value_name;
  std::string help;
  /// Called for each use, in the order of the command line. It may throw bad_input.
  std::function<void(const std::vector<std::string>& values)> apply;
  int values = 1;
  bool repeatable = false;
};

struct subcommand {
  std::string name;
  std::string summary;
  std::string details;
  std::vector<flag> flags;
  std::function<exit_code()> run;
};

subcommand ab_command();
subcommand calibrate_command();
subcommand show_command();

/// Runs the command that the arguments name, or prints help.
/// @throws bad_input
exit_code parse_and_run(const std::vector<subcommand>& commands, int argc, char** argv);
}  // namespace photofinish::cli
