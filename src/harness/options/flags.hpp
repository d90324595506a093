#pragma once

#include "harness/options/selection.hpp"
#include "harness/output/outputs.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// The flags of a benchmark program. Their meaning depends on their order and on criteria that the
/// program registers, and users' scripts depend on both, so no general parser fits.
namespace photofinish::harness {
struct command_line {
  std::string program;  // as it was called
  selection benchmarks;
  output_choices outputs;
  /// What to print instead of running anything.
  std::optional<std::string> answer;
  /// What to do instead, once the whole line is known to be sound. Each returns a line to print.
  std::vector<std::function<std::string()>> device_changes;
  std::string latest_devices = "all";
};

struct flag {
  std::vector<std::string> names;
  std::string value_name;  // empty if it takes none
  std::string help;
  /// `typed` is the flag and its value as the user gave them.
  std::function<void(command_line&, const std::string& typed, const std::string& value)> apply;
};

std::vector<flag> all_flags();
}  // namespace photofinish::harness
