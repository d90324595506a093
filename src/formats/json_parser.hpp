#pragma once

#include "formats/json_value.hpp"

#include <functional>

namespace photofinish::formats {
struct parsed_json {
  json_tree tree;               // not to be used after an error
  std::size_t end = 0;          // the offset after the value, or of the error
  const char* error = nullptr;  // of syntax
  bool has_non_finite = false;  // a bare NaN or Infinity
};

/// Takes `benchmarks[i].states[j]` and `i`. The state then leaves the tree.
using state_handler = std::function<void(json_value state, std::size_t benchmark)>;

/// Parses the value that starts at that offset of an `input`'s text, and ignores what follows.
/// NVBench's states are nearly all of its files, so they are handed over instead of kept.
/// @throws bad_input beyond the limits.
parsed_json parse_json(std::string_view text, std::size_t start, const state_handler& on_state);
}  // namespace photofinish::formats
