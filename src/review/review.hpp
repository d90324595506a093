#pragma once

#include "compare/comparison.hpp"
#include "review/report.hpp"

/// `photofinish review`, which docs/review.md describes.
namespace photofinish::review {
struct request {
  review::mode mode = mode::context;
  std::string base_ref;
  std::string pull_request;  // a number or a URL
  std::string project;       // [HOST/]OWNER/NAME
  std::vector<std::string> issues;
  bool fetches = true;
  bool asks_github = true;
  bool shows_patch = false;
  std::optional<compare::comparison> race;
  std::string reviewer;  // a shell command
  double reviewer_seconds = 600;
};

/// Reviews the repository around the current folder. It posts nothing, runs none of the project's
/// code, and writes only what `git fetch` does.
/// @throws bad_input outside a repository, or if the range cannot be found.
report run(const request& asked);
}  // namespace photofinish::review
