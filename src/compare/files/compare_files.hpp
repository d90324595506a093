#pragma once

#include "compare/comparison.hpp"
#include "compare/files/rules.hpp"
#include "compare/files/suite.hpp"

namespace photofinish::compare {
struct file_settings {
  rule_settings judging;
  std::string metric;  // as typed; empty for each state's own time
  std::optional<results::direction> better;
  bool ignore_machines = false;
};

/// Fills all but the sides' descriptions and the command.
/// @throws bad_input if no file has the metric.
comparison compare_files(const std::vector<file_suite>& suites, const file_settings& settings);
}  // namespace photofinish::compare
