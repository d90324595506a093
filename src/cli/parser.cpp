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
}  // namespace

exit_code parse_and_run(const std::vector<subcommand>& commands, int argc, char** argv) {
  CLI::App app("Tells whether a change makes GPU code faster or slower than main.", "photofinish");
  app.set_version_flag("--version", formatted("photofinish {}", version()));
  app.get_formatter()->column_width(flag_column);
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const auto& described : commands) {
    auto* const parser = app.add_subcommand(described.name, described.summary);
    parser->footer(described.details);
    for (const auto& option : described.flags) add_flag(*parser, option);
    names.push_back(described.name);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return static_cast<exit_code>(app.exit(request));
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      throw bad_input(formatted("{}\nSee 'photofinish {} --help'.", error.what(),
                                app.get_subcommands().front()->get_name()));
    }
    throw bad_input(not_among("command", argv[1], names));
  }
  for (const auto& described : commands) {
    if (app.got_subcommand(described.name)) return described.run();
  }
  throw bad_input("name a command.\n\n" + app.help());
}
}  // namespace photofinish::cli
