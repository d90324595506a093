#pragma once

#include "review/benchmark/launchers.hpp"
#include "review/benchmark/registrations.hpp"
#include "review/checks/catalog.hpp"

/// What spoils a benchmark. Where the code cannot be followed, a rule stays silent.
namespace photofinish::review {
/// All the rules below.
findings faults_in(const program& source);

void check_axes(const program& source, const std::vector<registration>& benchmarks,
                findings& found);
void check_streams(const program& source, const launcher& timed, findings& found);
void check_waits(const program& source, const launcher& timed, findings& found);
void check_set_up(const program& source, const launcher& timed, findings& found);
void check_timer(const program& source, const launcher& timed, findings& found);
}  // namespace photofinish::review
