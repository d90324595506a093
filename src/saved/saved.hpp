#pragma once

#include "compare/files/compare_files.hpp"
#include "formats/read.hpp"
#include "saved/filter.hpp"
#include "saved/pairing.hpp"

#include <variant>

/// From the paths that a user gives to `compare` and `show`, to what there is to report.
namespace photofinish::saved {
struct compare_request {
  side_paths paths;  // one at least for each side
  state_filter filter;
  compare::file_settings settings;
  formats::samples samples = formats::samples::leave;
  fs::path report;  // where the caller will write; no run that is read may be there
};

/// @throws bad_input
compare::comparison compare_paths(const compare_request& asked);

/// A result file, a saved comparison, or the folder that a race wrote.
/// @throws bad_input
std::variant<results::result_file, compare::comparison> open(fs::path path,
                                                             const state_filter& filter,
                                                             formats::samples samples,
                                                             const fs::path& report);

/// Each path is a shard's comparison or its results folder.
/// @throws bad_input
compare::comparison merge_paths(const std::vector<std::string>& paths, const fs::path& report);
}  // namespace photofinish::saved
