#pragma once

#include "tune/entry_layout.hpp"
#include "tune/policy_header.hpp"

#include <compare>

namespace photofinish::tune {
/// Numbers compare by value and come before words, whose whitespace does not count.
std::strong_ordering compare_fields(std::string_view a, std::string_view b);
std::strong_ordering compare_keys(const entry_key& a, const entry_key& b);

/// Where a header's entries are, and what they say. Its views are into the header's text.
class entry_table {
 public:
  struct row {
    policy_entry entry;
    layout_match place;
    std::size_t line = 0;           // where the entry starts, from 0
    std::size_t comment_lines = 0;  // its own, right above
    bool starts_line = false;
  };

  /// @throws bad_input as `policy_header` does.
  entry_table(std::string_view text, const std::string& file_name, const space& variants,
              const std::vector<std::string>& axis_names);

  const row* find(const entry_key& key) const;

  /// The line, from 0, that holds this character of the header.
  std::size_t line_of(const char* place) const;

  std::vector<std::string_view> lines;
  entry_marker marker;
  std::vector<std::string> key_names;  // the placeholders that are no knobs, each once
  std::vector<row> rows;

 private:
  row read_row(const layout_match& place, const space& variants) const;
};
}  // namespace photofinish::tune
