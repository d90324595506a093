#pragma once

#include <nvbench/summary.cuh>

#include <string>

namespace photofinish::harness {
/// Whether tables show it.
bool is_visible(const nvbench::summary& figure);

/// Its name, or else its tag.
std::string heading_of(const nvbench::summary& figure);

/// Empty if it has none.
std::string hint_of(const nvbench::summary& figure);

/// Its value in the unit that its hint calls for.
std::string cell_of(const nvbench::summary& figure);
}  // namespace photofinish::harness
