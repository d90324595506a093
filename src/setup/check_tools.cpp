#include "setup/checks.hpp"
#include "support/format.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace photofinish::setup {
namespace {
using enum severity;

constexpr double gh_patience_seconds = 15;

finding check_git() {
  const auto answer = run_and_capture({.arguments = {"git", "--version"}});
  if (answer.status.succeeded()) return {"git", ok, formatted("{}.", trimmed(answer.output))};
  return {"git", problem, formatted("git {}.", answer.status.describe()), "Install git."};
}

finding check_gh() {
  if (!is_on_path("gh")) {
    return {"gh", warning, "GitHub's gh is not installed. Only pull requests need it.",
            "Install it from https://cli.github.com, and run: gh auth login"};
  }
  // Its output is never read, since it can show part of the token.
  child_process gh({.arguments = {"gh", "auth", "status"}}, {});
  const auto status = gh.wait_until(now() + gh_patience_seconds);
  if (!status) return {"gh", warning, "gh auth status did not answer.", "Check the network."};
  if (status->succeeded()) return {"gh", ok, "Logged in."};
  return {"gh", warning, "gh is not logged in, or cannot reach GitHub. Only pull requests need it.",
          "See gh auth status, and run: gh auth login"};
}

finding check_compiler_cache() {
  for (const char* program : {"ccache", "sccache"}) {
    if (is_on_path(program)) return {"compiler cache", ok, formatted("{} is installed.", program)};
  }
  return {"compiler cache", warning,
          "Without ccache, each side compiles even the files that they share.", "Install ccache."};
}
}  // namespace

bool is_on_path(const std::string& program) {
  return run_and_capture({.arguments = shell_arguments("command -v " + shell_word(program))})
      .status.succeeded();
}

findings check_tools() { return {check_git(), check_gh(), check_compiler_cache()}; }
}  // namespace photofinish::setup
