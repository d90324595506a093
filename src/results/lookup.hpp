#pragma once

#include "results/result_file.hpp"

#include <string>
#include <string_view>

namespace photofinish::results {
/// Null if the state has none for that metric.
const figure* find_figure(const result_file& file, const state_run& state, std::string_view metric);

/// Its GPUs, or else its CPU or host. Empty if the file does not say.
std::string machine_of(const result_file& file);
}  // namespace photofinish::results
