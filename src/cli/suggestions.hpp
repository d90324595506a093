#pragma once

#include "cli/command.hpp"

namespace photofinish::cli {
/// How the shells' scripts ask: `photofinish --complete WORD...`. Users save those scripts, so the
/// question and its answer must keep their form.
inline constexpr const char* completion_flag = "--complete";

/// `words` follow the program's name, and end with the one being typed, which may be empty.
///
/// The answer's first line is "files" or "folders", which the shell lists best itself, or "words".
/// Each later line is a whole word, a tab, and its description if it has one.
std::string suggestions(const subcommand& root, values words);
}  // namespace photofinish::cli
