#pragma once

#include "formats/spreadsheet.hpp"

namespace photofinish::formats {
/// What the heading of a column in NVBench's CSV says of the summary under it.
struct csv_summary {
  std::string tag;   // as the JSON would have it; empty for a user's own
  std::string name;  // without its unit
  std::string hint;

  bool is_evident() const { return !tag.empty() || !hint.empty(); }
};

/// One for each column, whatever it holds.
/// @throws bad_input if a noise column has lost its time.
std::vector<csv_summary> summaries_in(const sheet& table);
}  // namespace photofinish::formats
