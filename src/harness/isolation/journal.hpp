#pragma once

#include <nvbench/printer_base.cuh>

#include <optional>
#include <string>
#include <utility>
#include <vector>

/// Hands the states that have ended from one worker to the next. With no supervisor it stays empty.
namespace photofinish::harness::journal {
using log_lines = std::vector<std::pair<nvbench::log_level, std::string>>;

void append(const nvbench::state& ended, const log_lines& log);

/// If an earlier worker ended this state, gives it that result and returns what was logged.
/// @throws std::runtime_error if that worker ran another state at this point.
std::optional<log_lines> restore(nvbench::state& next);

/// How the last worker died, if that was inside the state after those restored. Told once.
std::optional<std::string> take_cause_of_death();

/// True once those two would both return nothing.
bool has_nothing_to_tell();
}  // namespace photofinish::harness::journal
