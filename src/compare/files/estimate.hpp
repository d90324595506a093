#pragma once

#include "compare/files/suite.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::compare {
/// What one side's files say of one metric of one state. Spreads are relative to the value.
struct estimate {
  const results::metric* metric = nullptr;
  double value = 0;
  std::vector<double> repeats;
  std::optional<double> noise;  // the samples' deviation
  double standard_error = 0;    // of the value, from the samples alone; 0 if unknown
  std::size_t freedom = 0;      // of that error
  double squares_between = 0;   // the repeats' summed squared deviations

  /// How far two runs of one program may differ, beyond what their samples show.
  double default_drift = 0;
};

/// Nothing if none of the sightings measured that metric.
std::optional<estimate> estimate_of(const std::vector<sighting>& side, const std::string& metric);
}  // namespace photofinish::compare
