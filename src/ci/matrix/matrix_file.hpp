#pragma once

#include "ci/matrix/catalog.hpp"

namespace photofinish::ci {
/// One line of a workflow, or of `exclude`.
struct matrix_entry {
  std::string place;
  /// By tag, the catalog's keys. A workflow's entries have their defaults.
  std::map<std::string, strings> values;
};

struct matrix_file {
  catalog known;
  std::map<std::string, std::vector<matrix_entry>> workflows;
  std::vector<matrix_entry> override_entries;
  std::vector<matrix_entry> excluded;
};

/// Those that need no declaring.
const strings& built_in_tags();

/// "all", "min", "max" or "minmax"
bool is_range_of_standards(const std::string& value);

/// Checks every workflow, so that a slip in the weekly one shows in the pull request that made it.
/// @throws bad_input
matrix_file read_matrix_file(const std::string& path);
}  // namespace photofinish::ci
