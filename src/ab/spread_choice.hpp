#pragma once

#include "ab/plan.hpp"
#include "ab/request.hpp"

/// Whether a race is to be spread, and over what.
namespace photofinish::ab {
using gpu_list = std::vector<results::gpu_description>;

/// Call it before anything is built.
/// @throws bad_input if the request cannot be spread as it says.
void check_spreading(const request& asked);

/// No more than the built suites have states for. With under two, one process races it all.
gpu_list gpus_worth_taking(const request& asked, const std::vector<race::entry>& entries,
                           const race::gpu_guard& guard);

/// The same choice, as far as it can be made before building.
void plan_spreading(plan& planned, const request& asked, const race::gpu_guard& guard);
}  // namespace photofinish::ab
