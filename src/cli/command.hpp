#pragma once

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

/// Commands are described as data, so that only parser.cpp compiles the flag library.
namespace photofinish::cli {
enum class exit_code { fine = 0, regression = 1, bad_input = 2, could_not_finish = 3 };

struct flag {
  static constexpr int any_number = -1;
  static constexpr int one_or_none = -2;  // none is given as an empty one

  std::string names;  // "-b,--benchmark", or a bare word for a positional argument
  std::string value_name;
  std::string help;
  /// Called for each use, in the order of the command line. It may throw bad_input.
  std::function<void(const std::vector<std::string>& values)> apply;
  int values = 1;
  bool repeatable = false;
};

/// The enumerator at the position of `given` among `names`.
/// @throws bad_input
template <typename Enum>
Enum choice(const char* kind, const std::string& given, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, given);
  if (found == names.end()) {
    throw bad_input(
        formatted("there is no {} '{}'. Choose from: {}", kind, given, join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

struct subcommand {
  std::string name;
  std::string summary;
  std::string details;
  std::vector<flag> flags;
  std::function<exit_code()> run;
  std::vector<subcommand> children;  // instead of flags and `run`
};

subcommand ab_command();
subcommand bisect_command();
subcommand calibrate_command();
subcommand ci_command();
subcommand clean_command();
subcommand comment_command();
subcommand compare_command(const std::string& command_line);
subcommand doctor_command();
subcommand history_command();
subcommand init_command();
subcommand merge_command();
subcommand review_command();
subcommand show_command();
subcommand tune_command();

/// Runs the command that the arguments name, or prints help.
/// @throws bad_input
exit_code parse_and_run(const std::vector<subcommand>& commands, int argc, char** argv);
}  // namespace photofinish::cli
