#include "cli/man_page.hpp"

#include "cli/help.hpp"
#include "support/version.hpp"

#include <map>

namespace photofinish::cli {
namespace {
std::vector<definition> files_used() {
  return {{"photofinish.toml",
           "At the repository's root: how to build, and the suites to race. `init` writes it."},
          {"benchmark_compare/",
           "A folder for each race, with its comparison.json, its report and its logs."},
          {"~/.cache/photofinish/", "Checkouts and builds. `clean` removes them."},
          {"~/.local/share/photofinish/history/", "Each clone's history of races, in SQLite."},
          {"~/.local/share/photofinish/trials.sqlite", "The variants that `tune` has tried."}};
}

std::vector<definition> variables_read() {
  return {{"PHOTOFINISH_CACHE_DIR", "The default of --cache-dir."},
          {"PHOTOFINISH_CACHE_SIZE", "The default of --cache-size."},
          {"PHOTOFINISH_HISTORY", "The default of --history."},
          {"PHOTOFINISH_BASE_REF",
           "The base of `review`, where neither a flag nor a pull request names one."},
          {"PHOTOFINISH_REPO", "The default of --repo, for `review`."},
          {"XDG_CACHE_HOME", "In place of ~/.cache."},
          {"XDG_DATA_HOME", "In place of ~/.local/share."},
          {"CUDA_VISIBLE_DEVICES", "The GPUs that may be used."},
          {"CI", "Unless it is empty, `ab` never asks before starting."},
          {"GITHUB_OUTPUT", "The file to which `ci changes` adds its lists."},
          {"NO_COLOR", "Unless it is empty, there is no colour."},
          {"COLUMNS", "The width of reports, in place of the terminal's."}};
}

/// Roff would obey some of these, and set others as typographic marks that no shell takes.
std::string roff_literal(const std::string& text) {
  static const std::map<char, const char*> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'"', "\\(dq"}, {'`', "\\(ga"}, {'^', "\\(ha"},
                                                   {'~', "\\(ti"}};
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char c : printable(text)) roff += escapes.contains(c) ? escapes.at(c) : std::string{c};
  return roff;
}

std::string roff_bold(const std::string& text) { return "\\fB" + roff_literal(text) + "\\fR"; }

/// What is between backticks is set in bold.
std::string roff_prose(const std::string& text) {
  std::string roff;
  bool is_code = true;
  for (const auto& part : split(text, '`')) {
    is_code = !is_code;
    roff += is_code ? roff_bold(part) : roff_literal(part);
  }
  return roff + "\n";
}

std::string roff_list(const std::vector<definition>& rows) {
  std::string roff;
  for (const auto& [term, meaning] : rows)
    roff += ".TP\n" + roff_bold(term) + "\n" + roff_prose(meaning);
  return roff;
}

/// With no blank lines, and the meanings in one column.
std::string roff_table(const std::vector<definition>& rows) {
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.term.size());
  std::string roff = ".PD 0\n";
  for (const auto& [term, meaning] : rows) {
    roff += formatted(".TP {}\n{}\n{}", width + 2, roff_bold(term), roff_prose(meaning));
  }
  return roff + ".PD\n";
}

std::string roff_indented(const char* label, const std::string& roff) {
  return formatted(".PP\n{}:\n.RS 2\n{}.RE\n", label, roff);
}

std::string roff_flags(const flag_list& flags) {
  std::string roff;
  for (const auto& one : flags) {
    const auto value = one.is_positional() ? one.names : one.value_name;
    roff += ".TP\n";
    if (!one.is_positional()) roff += roff_bold(one.listed_names()) + (value.empty() ? "" : " ");
    if (!value.empty()) roff += "\\fI" + roff_literal(value) + "\\fR";
    roff += "\n" + roff_prose(one.help);
  }
  return roff;
}

std::string roff_examples(const subcommand& command) {
  std::string roff;
  for (const auto& [purpose, line] : command.examples) {
    roff += (roff.empty() ? ".EX\n# " : ".sp\n# ") + roff_prose(purpose) + roff_bold(line) + "\n";
  }
  return roff + ".EE\n";
}

std::string roff_synopsis(const subcommand& command, const std::string& path) {
  return std::string(trimmed(roff_bold(path) + " " + roff_literal(synopsis(command)))) + "\n";
}

std::string roff_commands(const subcommand& parent, const std::string& parents_path) {
  std::string roff;
  for (const auto& command : parent.children) {
    const auto path = parents_path + " " + command.name;
    roff += ".SS " + roff_synopsis(command, path) +
            roff_prose(std::string(trimmed(command.summary + " " + command.details))) +
            roff_flags(command.flags);
    if (command.children.empty())
      roff += roff_indented("Exit status", roff_table(exit_statuses(command)));
    roff += roff_indented("Examples", roff_examples(command)) + roff_commands(command, path);
  }
  return roff;
}
}  // namespace

std::string man_page(const subcommand& root) {
  // Neither hyphenated nor justified, which would break up flags and paths.
  auto page = formatted(".TH PHOTOFINISH 1 \"\" \"{} {}\"\n.nr HY 0\n.nh\n.ds AD l\n.ad l\n",
                        root.name, version());
  page += ".SH NAME\n" + root.name + " \\- " + roff_prose(root.summary);
  page += ".SH SYNOPSIS\n" + roff_synopsis(root, root.name);
  page += ".SH DESCRIPTION\n" + roff_prose(root.details);
  page += roff_indented("Commands", roff_table(summaries_of_children(root)));
  page += ".SH OPTIONS\n" + roff_flags(documented_flags(root, root.name));
  page += ".SH EXAMPLES\n" + roff_examples(root);
  page += ".SH COMMANDS\n" + roff_commands(root, root.name);
  page += ".SH EXIT STATUS\n" + roff_table(exit_statuses(root));
  page += ".SH ENVIRONMENT\n" + roff_list(variables_read());
  page += ".SH FILES\n" + roff_list(files_used());
  return page;
}
}  // namespace photofinish::cli
