#pragma once

#include "compare/comparison.hpp"
#include "review/checks/catalog.hpp"
#include "review/gather/change.hpp"

/// The built-in checks of a change. Each adds to what was found.
namespace photofinish::review {
/// A fault that base has too is kept, as a note, if its file is among those changed.
void check_benchmarks(change& reviewed, findings& found);
void check_declarations(change& reviewed, findings& found);
void check_flags_and_summaries(change& reviewed, findings& found);
void check_tests(change& reviewed, findings& found);

/// Also says in the report what the race found. It needs the report's `suites`.
void check_race(change& reviewed, const std::optional<compare::comparison>& race, report& into,
                findings& found);

/// @throws bad_input if the configuration silences a check that does not exist.
void check_silences(const workspace::review_config& config);
/// Moves what the project silences to the report's `silenced`.
void apply_silences(change& reviewed, report& into);
}  // namespace photofinish::review
