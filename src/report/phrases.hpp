#pragma once

#include "compare/comparison.hpp"
#include "support/progress.hpp"

#include <optional>
#include <string>

/// Wording that the views share. All of it is plain text, for each view to escape.
namespace photofinish::report {
/// "3 slower, 4 faster, 17 same"
std::string tally_phrase(const compare::comparison& result);

/// "main (1a2b3c4d)", with "+ edits" for uncommitted work.
std::string side_phrase(const compare::side_description& side);

std::string status_phrase(compare::status kind);
std::string metric_phrase(results::timer_kind timer);

/// The GPU if any state could have used it, else the CPU.
std::string machine_phrase(const results::machine& hardware);

/// These give "" for a figure that is missing.
std::string time_phrase(std::optional<double> seconds);
std::string change_phrase(const compare::state_comparison& state);
std::string interval_phrase(const compare::state_comparison& state);
std::string tail_phrase(const compare::state_comparison& state);

/// The suite comes first unless it is the only one, or the benchmark has its name.
std::string state_phrase(const std::string& suite, const results::state_id& id, bool one_suite);

enum class tone { bad, good, doubtful, plain };

/// In bold and colour, on a terminal that has them.
std::string emphasised(const std::string& text, tone mood, const terminal& screen);
}  // namespace photofinish::report
