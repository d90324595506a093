#pragma once

#include "tuner/search/baseline.hpp"
#include "tuner/variants/workshop.hpp"

namespace photofinish::tuner {
/// What the search and the confirmation both work with, once base has been measured.
struct session {
  const request& asked;
  const tune::space& variants;
  const std::optional<tune::policy_header>& header;
  workshop& builder;
  crew& workers;
  const source_tree& tree;
  const built_program& base;
  const grid& states;
  const tuner::baseline& baseline;
};

inline program program_of(const built_program& built, const source_tree& tree) {
  return {.name = built.executable.filename(),
          .executable = built.executable,
          .directory = tree.source(),
          .log = built.run_log()};
}
}  // namespace photofinish::tuner
