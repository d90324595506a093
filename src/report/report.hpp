#pragma once

#include "compare/calibration.hpp"
#include "compare/comparison.hpp"
#include "support/progress.hpp"

#include <span>
#include <string>

namespace photofinish::report {
/// `brief` leaves out the states that are simply the same, unless there are few. A race's brief
/// view also fits on a screen of 24 lines, since its folder has the rest.
enum class extent { brief, every_state };

/// Leads with the verdict.
std::string terminal_view(const compare::comparison& result, const terminal& screen,
                          extent listing = extent::brief);
/// Fits a comment on GitHub, however many states there are.
std::string markdown_view(const compare::comparison& result);
/// The same after `comment_marker`, where no name can mention anyone or become a link.
std::string comment_view(const compare::comparison& result);
inline constexpr const char* comment_marker = "<!-- photofinish -->";
/// `photofinish.comparison/1`
std::string json_view(const compare::comparison& result);
std::string csv_view(const compare::comparison& result);
/// One page that needs no other file and no network.
std::string html_view(const compare::comparison& result);
/// `page` with JSON in place of a marker that stands in a script element.
std::string page_with_data(std::string_view page, std::string_view data_marker,
                           const std::string& data);

/// The reverse of `json_view`, for a file of any release.
/// @throws bad_input naming the place, but not the file.
compare::comparison read_comparison(const std::string& text);

std::string terminal_view(const results::result_file& run, const terminal& screen);
std::string markdown_view(const results::result_file& run);
/// `photofinish.run/1`
std::string json_view(const results::result_file& run);
std::string csv_view(const results::result_file& run);

std::string terminal_view(const compare::calibration& result, const terminal& screen);
std::string markdown_view(const compare::calibration& result);
/// `photofinish.calibration/1`
std::string json_view(const compare::calibration& result);

/// `photofinish.run/1`: one side's samples of one suite.
std::string json_view(std::span<const results::state_run* const> run);
}  // namespace photofinish::report
