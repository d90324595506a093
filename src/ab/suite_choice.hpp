#pragma once

#include "ab/builds.hpp"

namespace photofinish::ab {
struct suite_choice {
  suite_list suites;                           // the likeliest to show the change first
  std::map<std::string, std::string> reasons;  // by suite; each completes "It is raced because"
  std::vector<std::string> left_out;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Whether the choice depends on what configuring the target would tell.
bool needs_configuring(const request& asked, const change& raced);

/// From what is known so far. It runs nothing of the project's, and can be asked again once the
/// target is configured.
/// @throws bad_input if the request names a suite that there is not.
suite_choice choose_suites(const request& asked, const change& raced, const builds& places,
                           bool is_configured = true);

/// Once both sides are built: a suite for each program that a glob names on either side.
suite_choice with_globs_resolved(suite_choice chosen, const request& asked, const change& raced,
                                 const builds& places);
}  // namespace photofinish::ab
