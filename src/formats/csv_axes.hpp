#pragma once

#include "formats/spreadsheet.hpp"

namespace photofinish::formats {
enum class column_use { undecided, axis, summary, other };

/// Decides which of the undecided columns of an NVBench CSV are axes, which nothing in it marks.
/// Gives a warning for each column that could be either.
std::vector<std::string> find_axes(const sheet& table, std::size_t benchmark_column,
                                   std::optional<std::size_t> device_column,
                                   std::vector<column_use>& uses);
}  // namespace photofinish::formats
