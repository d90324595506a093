#pragma once

#include "compare/calibration.hpp"
#include "compare/comparison.hpp"
#include "support/progress.hpp"

#include <span>
#include <string>

namespace photofinish::report {
/// Leads with the verdict, and fits on a screen of 24 lines.
std::string terminal_view(const compare::comparison& result, const terminal& screen);
std::string markdown_view(const compare::comparison& result);
/// `photofinish.comparison/1`
std::string json_view(const compare::comparison& result);

std::string terminal_view(const compare::calibration& result, const terminal& screen);
std::string markdown_view(const compare::calibration& result);
/// `photofinish.calibration/1`
std::string json_view(const compare::calibration& result);

/// `photofinish.run/1`: one side's samples of one suite.
std::string json_view(std::span<const results::state_run* const> run);
}  // namespace photofinish::report
