#pragma once

#include "ci/changes/path_pattern.hpp"

namespace photofinish::ci {
/// Other projects are given by their position in the file.
struct source_project {
  std::string key;
  std::string name;
  std::string matrix_project;  // empty if it has no jobs of its own
  std::vector<path_pattern> included;
  std::vector<path_pattern> excluded;
  std::vector<std::size_t> gives_up_files_to;
  std::vector<std::size_t> full_dependencies;
  std::vector<std::size_t> lite_dependencies;
};

struct project_file {
  std::vector<source_project> projects;
  /// The project of the paths that no other claims: a `core` with no patterns, or one of ours.
  std::size_t infrastructure = 0;
  std::vector<path_pattern> ignored;
};

/// @throws bad_input
project_file read_project_file(const std::string& path);
}  // namespace photofinish::ci
