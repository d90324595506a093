#pragma once

#include "suites/stock/dialect.hpp"
#include "support/axis_spec.hpp"

#include <string>
#include <vector>

namespace photofinish::suites {
struct listed_axis {
  std::string name;
  std::string type;  // "type", "int64", "float64" or "string"
  bool power_of_two = false;
  std::vector<std::string> values;  // as result files give them
};

struct listed_benchmark {
  std::string name;
  std::size_t index = 0;
  std::vector<listed_axis> axes;

  /// Does what `-a` would.
  /// @throws bad_input
  void replace_values(const axis_spec& spec);
};

/// From the output of `--jsonlist-benches`, which a custom `main` may have printed lines around.
/// @throws side_failure
std::vector<listed_benchmark> read_nvbench_listing(const answer& listing);
}  // namespace photofinish::suites
