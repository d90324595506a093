#include "support/progress.hpp"

#include "support/process.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <sys/ioctl.h>

#include <cstdio>

namespace photofinish {
terminal terminal_at(int file) {
  terminal found;
  found.is_terminal = ::isatty(file) != 0 && environment_variable("TERM") != "dumb";
  found.has_colour = found.is_terminal && environment_variable("NO_COLOR").empty();
  winsize size{};
  if (::ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col >= 40) found.columns = size.ws_col;
  const auto asked = parse_integer(environment_variable("COLUMNS")).value_or(0);
  if (asked >= 40 && asked <= 10'000) found.columns = static_cast<std::size_t>(asked);
  return found;
}

namespace progress {
void flash(const std::string& text) {
  const auto screen = terminal_at(STDERR_FILENO);
  if (!screen.is_terminal) return;
  std::fprintf(stderr, "\r\033[K%s", shortened(printable(text), screen.columns - 1).c_str());
}

void clear() { flash(""); }

void say(const std::string& text) {
  clear();
  for (const auto& line : split(text, '\n')) std::fprintf(stderr, "%s\n", printable(line).c_str());
}

void warn(const std::string& text) { say("warning: " + text); }

void step(const std::string& text) {
  if (terminal_at(STDERR_FILENO).is_terminal) {
    flash(text);
  } else {
    say(text);
  }
}
}  // namespace progress
}  // namespace photofinish
