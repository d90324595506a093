#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <CLI/CLI.hpp>

namespace photofinish::cli {
namespace {
constexpr std::size_t help_width = 80;
constexpr std::size_t flag_column = 30;

void add_flag(CLI::App& app, const flag& described) {
  const auto help = join(wrapped(described.help, help_width - flag_column), "\n");
  if (described.values == 0) {
    app.add_flag_callback(described.names, [&described] { described.apply({}); }, help);
    return;
  }
  const auto apply = [&described](const CLI::results_t& given) {
    try {
      described.apply(given);
    } catch (const bad_input& error) {
      throw bad_input(formatted("{}: {}", split(described.names, ',').back(), error.what()));
    }
    return true;
  };
  auto* const option = app.add_option(described.names, CLI::callback_t(apply), help);
  if (described.values == flag::any_number) {
    option->expected(1, -1)->allow_extra_args();
  } else if (described.values == flag::one_or_none) {
    option->expected(0, 1);
  } else {
    option->expected(described.values)->allow_extra_args(false);
  }
  if (option->nonpositional()) option->option_text(described.value_name);
  if (described.repeatable) option->trigger_on_parse();
}

void add_commands(CLI::App& app, const std::vector<subcommand>& commands) {
  for (const auto& described : commands) {
    auto* const parser = app.add_subcommand(described.name, described.summary);
    parser->footer(described.details);
    for (const auto& option : described.flags) add_flag(*parser, option);
    add_commands(*parser, described.children);
  }
}

/// `words` are the arguments that follow the name of `app`, which is called `path` in full.
[[noreturn]] void reject(const CLI::ParseError& error, const CLI::App& app, const std::string& path,
                         char** words) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    reject(error, *chosen.front(), path + " " + chosen.front()->get_name(), words + 1);
  }
  std::vector<std::string> names;
  for (const auto* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!names.empty() && *words != nullptr) throw bad_input(not_among("command", *words, names));
  throw bad_input(formatted("{}\nSee '{} --help'.", error.what(), path));
}

exit_code run_chosen(const CLI::App& app, const std::vector<subcommand>& commands) {
  for (const auto& described : commands) {
    if (!app.got_subcommand(described.name)) continue;
    if (described.children.empty()) return described.run();
    return run_chosen(*app.get_subcommand(described.name), described.children);
  }
  throw bad_input("name a command.\n\n" + app.help());
}
}  // namespace

exit_code parse_and_run(const std::vector<subcommand>& commands, int argc, char** argv) {
  CLI::App app("Tells whether a change makes GPU code faster or slower than main.", "photofinish");
  app.set_version_flag("--version", formatted("photofinish {}", version()));
  app.get_formatter()->column_width(flag_column);
  app.require_subcommand(0, 1);
  add_commands(app, commands);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return static_cast<exit_code>(app.exit(request));
  } catch (const CLI::ParseError& error) {
    reject(error, app, app.get_name(), argv + 1);
  }
  return run_chosen(app, commands);
}
}  // namespace photofinish::cli
