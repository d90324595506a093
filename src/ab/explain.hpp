#pragma once

#include "race/race.hpp"

namespace photofinish::ab {
inline constexpr std::size_t most_explained_states = 10;

/// Traces the most changed states of a race that has ended, and adds their explanations to
/// `result`. Whatever goes wrong becomes a note, and changes nothing else.
void explain_changes(compare::comparison& result, const race::race& contest,
                     const race::race_settings& settings, const race::gpu_guard& guard);
}  // namespace photofinish::ab
