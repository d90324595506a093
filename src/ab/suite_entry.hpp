#pragma once

#include "ab/own_libraries.hpp"
#include "ab/suite_choice.hpp"

namespace photofinish::ab {
struct vetted_suites {
  suite_list suites;
  std::vector<race::entry> entries;
  own_libraries::of_both_sides libraries;
};

/// The chosen suites as a race takes them, once both sides are built. Adds what a reader should
/// know to the notes and warnings of `result`.
/// @throws bad_input, cannot_finish
vetted_suites vetted_entries(suite_choice chosen, const request& asked, const change& raced,
                             const builds& places, results_folder& folder,
                             compare::comparison& result);
}  // namespace photofinish::ab
