#pragma once

#include "tuner/search/grid.hpp"

namespace photofinish::tuner {
struct base_cell {
  double seconds = 0;
  std::string digest;  // empty if it offers none, or an unsteady one
  double longest_step = 0;
};

/// What variants are measured against.
struct baseline {
  std::map<std::string, base_cell> cells;  // by key; without those that base skips
  std::vector<look> looks;
  double look_seconds = 0;  // what measuring one program costs
  strings notes;
};

/// An order for this grid, as yet without cells.
look_order order_for(const program& runs, const grid& states, const request& asked);

/// Also takes the cells that base skips out of their groups, and then the empty groups.
/// @throws cannot_finish if base fails, or runs no cell.
baseline measure_base(crew& workers, const program& base, grid& states, const request& asked,
                      double deadline);
}  // namespace photofinish::tuner
