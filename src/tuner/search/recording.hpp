#pragma once

#include "tuner/search/scoreboard.hpp"

namespace photofinish::tuner {
/// Writes the variants' scores as CSV: a file for each group if `pattern` has `{group}`, and else
/// one of the groups' geometric means.
void write_records(const fs::path& pattern, const tune::space& variants, const grid& states,
                   const scoreboard& board);
}  // namespace photofinish::tuner
