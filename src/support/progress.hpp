#pragma once

#include <string>

/// What goes to standard error while we work. A closed stream is no reason to stop working.
namespace photofinish::progress {
/// A line that stays.
void say(const std::string& text);
void warn(const std::string& text);

/// On a terminal, a line that the next one replaces. Elsewhere, nothing.
void flash(const std::string& text);

/// Like `flash` on a terminal, and like `say` elsewhere.
void step(const std::string& text);

void clear();
}  // namespace photofinish::progress

namespace photofinish {
struct terminal {
  bool is_terminal = false;
  bool has_colour = false;
  std::size_t columns = 80;
};

/// What is behind a file descriptor. Colour respects NO_COLOR, and the width COLUMNS.
terminal terminal_at(int file);
}  // namespace photofinish
