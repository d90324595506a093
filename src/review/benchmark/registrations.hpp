#pragma once

#include "review/benchmark/program.hpp"

namespace photofinish::review {
/// An `NVBENCH_BENCH` or `NVBENCH_BENCH_TYPES`, with the setters chained to it.
struct registration {
  struct axis {
    std::string type;  // int64, float64 or string
    std::string values;
    position at = 0;
    bool is_implied = false;  // a name that an unnamed type axis may have
  };

  position function = 0;  // of its name
  std::string name;
  std::map<std::string, axis> axes;
  bool may_have_other_axes = false;  // a name is computed, or a macro is unknown
  bool is_cpu_only = false;
};

std::vector<registration> registrations_in(const program& source);

/// The functions that a benchmark runs, and whether each runs only under some condition.
std::map<const declaration*, bool> functions_reached(const program& source,
                                                     const registration& benchmark);
}  // namespace photofinish::review
