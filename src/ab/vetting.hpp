#pragma once

#include "ab/own_libraries.hpp"

namespace photofinish::ab {
/// Makes sure that the built sides would show the change, and nothing else. Adds what a reader
/// should know to the notes and warnings of `result`. Gives the libraries that it has the entries
/// watch over.
/// @throws bad_input, cannot_finish
own_libraries::of_both_sides vet(std::vector<race::entry>& entries, const suite_list& suites,
                                 const request& asked, const change& raced, const builds& places,
                                 compare::comparison& result);
}  // namespace photofinish::ab
