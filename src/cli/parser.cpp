#include "cli/help.hpp"
#include "support/version.hpp"

#include <CLI/CLI.hpp>

namespace photofinish::cli {
namespace {
void add_flag(CLI::App& app, const flag& described) {
  if (described.value_count == 0) {
    app.add_flag_callback(described.names, [&described] { described.apply({}); });
    return;
  }
  const auto apply = [&described](const CLI::results_t& given) {
    try {
      described.apply(given);
    } catch (const bad_input& error) {
      throw bad_input(formatted("{}: {}", described.long_name(), error.what()));
    }
    return true;
  };
  auto* const option = app.add_option(described.names, CLI::callback_t(apply));
  if (described.value_count == flag::any_number) {
    option->expected(1, -1)->allow_extra_args();
  } else if (described.value_count == flag::one_or_none) {
    option->expected(0, 1);
  } else {
    option->expected(described.value_count)->allow_extra_args(false);
  }
  if (described.repeatable) option->trigger_on_parse();
}

void describe(CLI::App& app, const subcommand& described, const std::string& path) {
  app.formatter_fn([&described, path](auto&&...) { return help_text(described, path); });
  for (const auto& option : described.flags) add_flag(app, option);
  for (const auto& child : described.children) {
    describe(*app.add_subcommand(child.name), child, path + " " + child.name);
  }
}

/// The command that was named last, and its name in full.
std::pair<const CLI::App*, std::string> innermost(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  if (chosen.empty()) return {&app, app.get_name()};
  const auto [command, path] = innermost(*chosen.front());
  return {command, app.get_name() + " " + path};
}

/// For the first word that meant nothing. Empty if that is neither a command nor a long flag.
std::string unknown_word(const CLI::App& app) {
  const auto words = app.remaining();
  if (words.empty()) return "";
  std::vector<std::string> names;
  if (words[0].starts_with("--") && words[0] != "--") {
    for (const auto* option : app.get_options()) names.push_back(option->get_name());
    std::erase_if(names, [](const auto& name) { return !name.starts_with("--"); });
    return not_among("flag", split(words[0], '=').front(), names);
  }
  for (const auto* command : app.get_subcommands({})) names.push_back(command->get_name());
  return names.empty() ? "" : not_among("command", words[0], names);
}

[[noreturn]] void reject(const CLI::ParseError& error, const CLI::App& root) {
  const auto [command, path] = innermost(root);
  const auto unknown = unknown_word(*command);
  throw bad_input(
      formatted("{}\nSee '{} --help'.", unknown.empty() ? error.what() : unknown, path));
}

const subcommand* chosen_in(const CLI::App& app, const subcommand& described) {
  if (described.children.empty()) return &described;
  for (const auto& child : described.children) {
    if (app.got_subcommand(child.name)) return chosen_in(*app.get_subcommand(child.name), child);
  }
  throw bad_input("name a command.\n\n" + app.help());
}
}  // namespace

const subcommand* parse(const subcommand& root, int argc, char** argv) {
  CLI::App app("", root.name);
  app.set_version_flag("--version", formatted("{} {}", root.name, version()));
  app.require_subcommand(0, 1);
  describe(app, root, root.name);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    // The list of commands is no help for one that does not exist.
    const auto* const command = innermost(app).first;
    if (!command->get_subcommands({}).empty() && command->remaining_size() > 0)
      reject(request, app);
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    reject(error, app);
  }
  return chosen_in(app, root);
}
}  // namespace photofinish::cli
