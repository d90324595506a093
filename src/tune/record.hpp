#pragma once

#include "tune/space.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
struct recorded_trial {
  variant values;
  std::string status;           // "ok", or a word for what went wrong
  std::optional<double> score;  // higher is better; none if it failed
};

/// What the variants of one space scored, for replaying searches.
struct record {
  std::vector<std::string> knob_names;
  std::vector<recorded_trial> trials;
};

/// A column for each knob, then `status`, `score` and `record_version`.
std::string to_csv(const record& measured);

/// @throws bad_input, naming `file_name` and the line.
record read_record(std::string_view csv, const std::string& file_name);
}  // namespace photofinish::tune
