#pragma once

#include "tune/source_text.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
/// An `%ENTRY%` comment.
struct entry_marker {
  std::size_t first_line = 0;  // from 0
  std::size_t last_line = 0;   // later, if the comment is wrapped
  text_with_placeholders layout;
};

std::vector<entry_marker> find_markers(const std::vector<std::string_view>& lines);

struct layout_match {
  std::vector<std::string_view> fields;  // a view for each placeholder that was reached
  std::string_view text;                 // the whole entry; empty unless it follows the layout
  bool lacks_comma = false;              // as the last of a list may
};

/// Reads an entry at the start of `text`, whatever its whitespace.
layout_match match_layout(const text_with_placeholders& layout, std::string_view text);

/// What starts like an entry in `code`, up to the bracket that closes the scope it begins in.
std::vector<layout_match> find_entries(const text_with_placeholders& layout, std::string_view code);

/// What stays the same when the tuner rewrites a header.
std::string without_entries(std::string_view header, const std::string& file_name);
}  // namespace photofinish::tune
