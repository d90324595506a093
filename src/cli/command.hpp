#pragma once

#include "cli/flag.hpp"

#include <memory>

/// Commands are described as data. The parser, the help, the manual and the shells' completions all
/// read these descriptions, and only parser.cpp compiles the flag library.
namespace photofinish::cli {
enum class exit_code { fine = 0, regression = 1, bad_input = 2, could_not_finish = 3 };

/// What each code means for one command. Empty if it never gives that code.
struct exit_meanings {
  std::string fine = "Done.";
  std::string regression;
  std::string bad_input = "Bad usage or input.";
  std::string could_not_finish = "It could not finish.";
};

struct example {
  std::string purpose;
  std::string line;  // as typed at a shell
};

struct subcommand {
  std::string name;
  std::string summary;
  std::string details;  // a paragraph
  flag_list flags;
  std::vector<example> examples;
  exit_meanings exits;
  std::function<exit_code()> run;
  std::vector<subcommand> children;  // instead of flags and `run`
};

/// The command that has all others as its children.
subcommand program(const std::string& command_line = "");

subcommand ab_command();
subcommand bisect_command();
subcommand calibrate_command();
subcommand ci_command();
subcommand clean_command();
subcommand comment_command();
subcommand compare_command(const std::string& command_line);
subcommand completions_command();
subcommand doctor_command();
subcommand history_command();
subcommand init_command();
subcommand manual_command();
subcommand merge_command();
subcommand review_command();
subcommand show_command();
subcommand tune_command();

/// Applies the flags, and returns the command to run: null if it printed help or the version.
/// @throws bad_input
const subcommand* parse(const subcommand& root, int argc, char** argv);
}  // namespace photofinish::cli
