#pragma once

#include "suites/suite.hpp"

namespace photofinish::suites {
/// Keeps the states at the ends and the middle of each of their benchmark's axes, and returns what
/// it left out, in words; nothing if it kept them all. States that only one side has are skimmed
/// among themselves, so a new or a lost value always shows.
std::string skim(std::vector<suite_state>& states,
                 const std::function<results::state_id(const results::state_id&)>& coordinates_of);
}  // namespace photofinish::suites
