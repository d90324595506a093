#pragma once

#include "ab/request.hpp"
#include "compare/calibration.hpp"
#include "compare/comparison.hpp"

namespace photofinish::ab {
/// Builds both sides, races them and saves the report. A race that cannot finish says so in its
/// result.
/// @throws bad_input
compare::comparison run(const request& asked);

/// Races the target against itself, `races` times or until the budget ends.
/// @throws bad_input, or cannot_finish if not even one race finishes.
compare::calibration calibrate(const request& asked, std::size_t races);
}  // namespace photofinish::ab
