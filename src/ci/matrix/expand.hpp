#pragma once

#include "ci/matrix/plan.hpp"

#include <optional>

namespace photofinish::ci {
struct matrix_request {
  std::string file = "ci/matrix.yaml";
  std::string workflow = "pull_request";
  /// With neither, every project has a full build.
  std::optional<strings> full;
  std::optional<strings> lite;
  bool ignores_override = false;
};

/// Jobs come by group, each after the one that it needs.
/// @throws bad_input
plan expand_matrix(const matrix_request& asked);
}  // namespace photofinish::ci
