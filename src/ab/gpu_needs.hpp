#pragma once

#include "race/race.hpp"

#include <algorithm>

/// What decides whether several GPUs would serve a suite.
namespace photofinish::ab {
inline bool picks_its_own_gpus(const race::entry& entered) {
  return std::ranges::any_of(results::both_sides, [&](results::side one) {
    const auto& program = entered.spec.programs[one];
    return program && program->environment.contains("CUDA_VISIBLE_DEVICES");
  });
}

inline std::size_t gpu_timed_states(const suites::suite& listed) {
  return std::ranges::count(listed.states(), results::timer_kind::cuda_events,
                            &suites::suite_state::timer);
}
}  // namespace photofinish::ab
