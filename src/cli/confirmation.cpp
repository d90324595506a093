#include "cli/confirmation.hpp"

#include "support/files.hpp"
#include "support/format.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <array>

namespace photofinish::cli {
namespace {
constexpr int patience_seconds = 30;

void show(const std::string& text) { write_all(STDERR_FILENO, text, "the terminal"); }
}  // namespace

bool someone_can_answer() {
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  return environment_variable("CI").empty() && ::isatty(STDIN_FILENO) != 0 &&
         ::isatty(STDERR_FILENO) != 0 && (foreground < 0 || foreground == ::getpgrp());
}

bool confirm(const ab::plan& planned) {
  const bool by_default = !planned.runs_foreign_code;
  progress::clear();
  show(terminal_view(planned, terminal_at(STDERR_FILENO)) + "\n");
  while (true) {
    show(by_default
             ? formatted("Go on? Without an answer it does, in {} s. [Y/n] ", patience_seconds)
             : "Go on? [y/N] ");
    if (!wait_until_readable(STDIN_FILENO, by_default ? now() + patience_seconds : never)) {
      show("\n");
      return true;
    }
    std::array<char, 4096> line{};
    if (::read(STDIN_FILENO, line.data(), line.size() - 1) <= 0) return false;
    const auto answer = lower_case(trimmed(line.data()));
    if (answer.empty()) return by_default;
    if (answer == "y" || answer == "yes") return true;
    if (answer == "n" || answer == "no") return false;
  }
}
}  // namespace photofinish::cli
