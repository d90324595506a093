#pragma once

#include "ab/request.hpp"
#include "compare/comparison.hpp"

#include <algorithm>
#include <cmath>

/// Which state a bisection follows, and how to race that one alone.
namespace photofinish::bisect {
/// A suspect counts: among thousands of states a race may lack the rounds to confirm it, and it is
/// raced again alone.
inline bool looks_slower(const compare::state_comparison& state) {
  return state.status == compare::status::slower ||
         (state.status == compare::status::unresolved && state.awaits_confirmation());
}

/// The largest slowdown, or else the largest improvement. Null if no state changed.
inline const compare::state_comparison* most_changed(const compare::comparison& raced) {
  const auto rank = [](const compare::state_comparison& state) {
    return std::pair(looks_slower(state), std::abs(std::log1p(state.delta.value_or(0))));
  };
  const compare::state_comparison* most = nullptr;
  for (const auto& state : raced.states) {
    if (!state.is_change() && !looks_slower(state)) continue;
    if (most == nullptr || rank(state) > rank(*most)) most = &state;
  }
  return most;
}

/// Null if the race lacks it. A race has one device, whatever a saved file called it.
inline const compare::state_comparison* state_in(const compare::comparison& raced,
                                                 const results::state_id& id) {
  const auto axes = matching_key(id).axes;
  const auto found = std::ranges::find_if(raced.states, [&](const auto& state) {
    return state.id.benchmark == id.benchmark && matching_key(state.id).axes == axes;
  });
  return found == raced.states.end() ? nullptr : &*found;
}

/// By `-b` and `-a`, which also give a commit the axis values that it does not list itself.
inline ab::request narrowed(ab::request asked, const compare::comparison& raced,
                            const compare::state_comparison& state) {
  asked.all_suites = false;
  asked.full = true;
  asked.suites = {state.suite};
  asked.race.benchmarks.clear();
  const auto suite =
      std::ranges::find(raced.suites, state.suite, &compare::suite_description::name);
  if (suite != raced.suites.end() && suite->mode == "command") {
    asked.selection = suite->arguments;
    return asked;
  }
  auto benchmark = state.id.benchmark;
  // A name that a program registers twice is numbered by us alone.
  const auto mark = benchmark.rfind(" #");
  if (mark != std::string::npos &&
      benchmark.find_first_not_of("0123456789", mark + 2) == std::string::npos) {
    benchmark.resize(mark);
  }
  asked.race.benchmarks = {benchmark};
  asked.selection = {"-b", benchmark};
  for (const auto& axis : state.id.axes) {
    asked.selection.insert(asked.selection.end(), {"-a", axis.name + "=" + axis.value});
  }
  return asked;
}
}  // namespace photofinish::bisect
