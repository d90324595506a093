#include "cli/help.hpp"

#include <gmock/gmock.h>
#include <wordexp.h>

namespace photofinish::cli {
namespace {
using testing::HasSubstr;

void for_each_command(const std::function<void(const subcommand&, const std::string&)>& check,
                      const subcommand& command = program(),
                      const std::string& path = "photofinish") {
  SCOPED_TRACE(path);
  check(command, path);
  for (const auto& child : command.children) {
    for_each_command(check, child, path + " " + child.name);
  }
}

/// The name of the command that a shell's line would run, as the real parser sees it.
std::string command_run_by(const std::string& line) {
  const auto start = line.find("photofinish");
  const auto call = line.substr(start, line.find_first_of("|>)", start) - start);
  wordexp_t words{};
  if (::wordexp(call.c_str(), &words, WRDE_NOCMD) != 0) return "no shell's line";
  const std::unique_ptr<wordexp_t, void (*)(wordexp_t*)> owner(&words, ::wordfree);
  const auto root = program();
  const auto* const chosen = parse(root, static_cast<int>(words.we_wordc), words.we_wordv);
  return chosen == nullptr ? "only help" : chosen->name;
}

TEST(Descriptions, EveryCommandsHelpHasExamplesThatParse) {
  for_each_command([](const subcommand& command, const std::string& path) {
    EXPECT_FALSE(command.examples.empty());
    for (const auto& [purpose, line] : command.examples) {
      EXPECT_THAT(help_text(command, path), HasSubstr("\n  " + line + "\n"));
      EXPECT_THAT(line, HasSubstr(path));
      const auto chosen = command_run_by(line);
      EXPECT_TRUE(chosen == command.name || !command.children.empty()) << line << ": " << chosen;
    }
  });
}

TEST(Descriptions, HelpFitsEightyColumns) {
  for_each_command([](const subcommand& command, const std::string& path) {
    for (const auto& line : split(help_text(command, path), '\n')) {
      EXPECT_TRUE(line.size() <= 80) << line;
    }
  });
}

TEST(Descriptions, WhatAShellOffersSuitsTheFlag) {
  for_each_command([](const subcommand& command, const std::string&) {
    for (const auto& one : command.flags) {
      for (const auto& choice : one.choices) EXPECT_NO_THROW(one.apply({choice})) << one.names;
      for (const char* path : {"FILE", "PATH", "DIR", "FOLDER"}) {
        if ((one.names + one.value_name).find(path) == std::string::npos) continue;
        EXPECT_TRUE(one.takes == value_kind::file || one.takes == value_kind::folder) << one.names;
      }
    }
  });
}
}  // namespace
}  // namespace photofinish::cli
