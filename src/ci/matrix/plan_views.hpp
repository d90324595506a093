#pragma once

#include "ci/matrix/plan.hpp"

namespace photofinish::ci {
std::string terminal_view(const plan& planned);
/// Fits the page of a run on GitHub.
std::string markdown_view(const plan& planned);
/// `photofinish.ci-plan/1`
std::string json_view(const plan& planned);

enum class github_layout { stages, groups };

/// NAME=VALUE lines for $GITHUB_OUTPUT, each value a matrix for `fromJSON`.
/// @throws bad_input if GitHub would refuse them.
std::string github_matrices(const plan& planned, github_layout layout);

std::string runners_as_text(const plan& planned);
std::string runners_as_markdown(const plan& planned, std::size_t most_rows);
}  // namespace photofinish::ci
