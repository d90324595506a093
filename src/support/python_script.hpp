#pragma once

#include "support/mapped_file.hpp"
#include "support/process.hpp"

#include <unistd.h>

#include <cstdlib>

namespace photofinish {
/// A `.py` file that the system cannot start by itself, as most are saved.
inline bool needs_python(const fs::path& file) {
  return file.extension() == ".py" && fs::is_regular_file(file) &&
         (::access(file.c_str(), X_OK) != 0 || !mapped_file(file).bytes().starts_with("#!"));
}

/// Puts `$PHOTOFINISH_PYTHON`, or else `python3`, before a program that needs it.
inline command with_interpreter(command line) {
  if (!needs_python(line.arguments.front())) return line;
  constexpr const char* variable = "PHOTOFINISH_PYTHON";
  const char* const ours = std::getenv(variable);
  const auto python = line.environment[variable].value_or(ours != nullptr ? ours : "python3");
  line.environment[variable] = python;
  line.arguments.insert(line.arguments.begin(), python);
  return line;
}
}  // namespace photofinish
