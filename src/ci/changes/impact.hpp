#pragma once

#include "ci/markup.hpp"

namespace photofinish::ci {
enum class build_extent { none, lite, full };

struct project_impact {
  std::string key;
  std::string name;
  std::string matrix_project;
  strings files;  // its own that changed
  build_extent build = build_extent::none;
  std::string cause;
};

struct impact {
  std::vector<project_impact> projects;  // in the file's order
  strings ignored;

  /// Each once, at the greatest extent that any of its projects needs.
  strings matrix_projects(build_extent wanted) const;
};

/// @throws bad_input
impact impact_of(const strings& paths, const std::string& project_file_path);

/// The lines FULL_BUILD=... and LITE_BUILD=...
std::string build_lists(const impact& found);

/// These list `most_files` for each project.
std::string terminal_view(const impact& found, std::size_t most_files);
std::string markdown_view(const impact& found, std::size_t most_files);
/// `photofinish.ci-changes/1`
std::string json_view(const impact& found);
}  // namespace photofinish::ci
