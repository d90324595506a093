#pragma once

#include <nvbench/named_values.cuh>

#include <string>
#include <vector>

namespace nvbench {
enum class axis_type { type, int64, float64, string };
enum class int64_axis_flags { none, power_of_two };

/// One parameter of a benchmark, with the values that it takes.
struct axis {
  struct entry {
    named_values::value_type value;  // for a type, its input string
    std::string input_string;
    std::string description;
    bool is_active = true;  // `-a` turns types off instead of removing them
  };

  std::string name;
  axis_type type;
  bool is_power_of_two;
  std::vector<entry> entries;
};
}  // namespace nvbench
