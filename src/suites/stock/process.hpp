#pragma once

#include "suites/launcher.hpp"
#include "suites/stock/dialect.hpp"

namespace photofinish::suites {
/// What one process of a stock program made of its states.
struct stock_run {
  /// One for each state, or none if it left no results.
  std::vector<results::side_round> states;
  std::vector<results::timer_kind> timers;  // of those that were measured
  /// Why it left none, and which of the states was running then.
  std::optional<side_failure> failure;
  std::optional<std::size_t> suspect;
};

/// A crash or a hang after complete results is only noted.
/// @throws out_of_budget
stock_run run_stock_process(const suite_spec& spec, side one, const dialect& program,
                            const positions& states, const conditions& under);
}  // namespace photofinish::suites
