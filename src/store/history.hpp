#pragma once

#include "saved/filter.hpp"
#include "store/trend.hpp"
#include "support/files.hpp"

/// What `photofinish history` does, and what `ab` adds to it. A `choice` is the value of
/// `--history`: a file, "off", or empty for $PHOTOFINISH_HISTORY and then the repository's own.
namespace photofinish::store {
/// @throws bad_input if it is turned off, or there is neither a choice nor a repository.
fs::path chosen_file(const std::string& choice);

/// Keeps a finished race of a repository. A failure is only a warning.
void record(const compare::comparison& race, const std::string& choice);

/// All of the races in these files and folders, or on an error none. Gives a line on what it did.
/// @throws bad_input
std::string import_races(const std::vector<std::string>& paths, const fs::path& file);

/// @throws bad_input if there is no race, or the filter matches no state.
trends read_trends(const fs::path& file, const saved::state_filter& filter);

/// See `last_raced_commit`. A missing file has none.
std::string last_raced(const fs::path& file);

/// Gives the regressions that were never announced to a shell command, as Markdown on its standard
/// input. They count as announced only if it succeeds. Gives a line on what it did.
/// @throws cannot_finish if it does not.
std::string announce(const fs::path& file, const std::string& shell_command);
}  // namespace photofinish::store
