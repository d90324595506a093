#include "cli/help.hpp"

namespace photofinish::cli {
namespace {
constexpr std::size_t help_width = 80;
constexpr std::size_t widest_term = 25;

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : "\n" + join(wrapped(text, help_width), "\n") + "\n";
}

/// A term that is too wide for its column gets a line of its own.
std::string two_columns(const char* heading, const std::vector<definition>& rows) {
  if (rows.empty()) return "";
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, std::min(row.term.size(), widest_term));
  const auto next_line = "\n" + std::string(width + 4, ' ');
  auto text = formatted("\n{}:\n", heading);
  for (const auto& [term, meaning] : rows) {
    text += "  " + term +
            (term.size() > width ? next_line : std::string(width + 2 - term.size(), ' ')) +
            join(wrapped(meaning, help_width - width - 4), next_line) + "\n";
  }
  return text;
}
}  // namespace

flag_list documented_flags(const subcommand& command, const std::string& path) {
  auto flags = command.flags;
  flags.push_back({.names = "-h,--help", .help = "Print the help, and exit.", .value_count = 0});
  if (path == command.name) {
    flags.push_back(
        {.names = "--version", .help = "Print the version, and exit.", .value_count = 0});
  }
  return flags;
}

std::string synopsis(const subcommand& command) {
  if (!command.children.empty()) return "COMMAND ...";
  std::vector<std::string> words;
  for (const auto& one : command.flags) {
    if (one.is_positional()) {
      const auto name = one.names + (one.value_count == flag::any_number ? "..." : "");
      words.push_back(one.required ? name : "[" + name + "]");
    } else if (one.required) {
      words.push_back(one.long_name() + " " + one.value_name);
    }
  }
  if (words.size() < command.flags.size()) words.emplace_back("[FLAGS]");
  return join(words, " ");
}

std::vector<definition> summaries_of_children(const subcommand& command) {
  std::vector<definition> rows;
  rows.reserve(command.children.size());
  for (const auto& child : command.children) rows.push_back({child.name, child.summary});
  return rows;
}

std::vector<definition> exit_statuses(const subcommand& command) {
  const auto& exits = command.exits;
  std::vector<definition> rows{{"0", exits.fine},
                               {"1", exits.regression},
                               {"2", exits.bad_input},
                               {"3", exits.could_not_finish}};
  std::erase_if(rows, [](const definition& row) { return row.meaning.empty(); });
  return rows;
}

std::string help_text(const subcommand& command, const std::string& path) {
  const auto children = summaries_of_children(command);
  std::vector<definition> arguments;
  std::vector<definition> flags;
  for (const auto& one : documented_flags(command, path)) {
    const auto term = one.listed_names() + " " + one.value_name;
    (one.is_positional() ? arguments : flags).push_back({std::string(trimmed(term)), one.help});
  }
  auto text = formatted("Usage: {}\n", trimmed(path + " " + synopsis(command))) +
              paragraph(command.summary) + paragraph(command.details) +
              two_columns("Commands", children) + two_columns("Arguments", arguments) +
              two_columns("Flags", flags);
  if (children.empty()) text += two_columns("Exit status", exit_statuses(command));
  text += "\nExamples:";
  for (const auto& [purpose, line] : command.examples) {
    text += formatted("\n  # {}\n  {}\n", purpose, line);
  }
  return text;
}
}  // namespace photofinish::cli
