#pragma once

#include "ab/plan.hpp"
#include "ab/request.hpp"
#include "compare/calibration.hpp"
#include "compare/comparison.hpp"

namespace photofinish::ab {
/// Whether to go on. Without one, no plan is made.
using confirmation = std::function<bool(const plan&)>;

/// What `run` would do. It builds and measures nothing.
/// @throws bad_input, or cannot_finish if the target cannot be configured.
plan dry_run(const request& asked);

/// Builds both sides, races them and saves the report. A race that cannot finish says so in its
/// result. Nothing if the plan is declined.
/// @throws bad_input
std::optional<compare::comparison> run(const request& asked, const confirmation& confirm);

/// Goes on with the unfinished race in `folder`, or else with the latest under `output_folder` or
/// here. `adjust` may change the saved request, but not what it races or how that is judged.
/// @throws bad_input or cannot_finish, with all that was saved left as it is.
compare::comparison resume(const std::string& folder, const std::string& output_folder,
                           const std::function<void(request&)>& adjust);

/// The `ab` command for the race that `result` describes, with the commits and the seed pinned.
std::string repeating_command(const request& asked, const compare::comparison& result);

/// Races the target against itself, `races` times or until the budget ends.
/// @throws bad_input, or cannot_finish if not even one race finishes.
compare::calibration calibrate(const request& asked, std::size_t races);
}  // namespace photofinish::ab
