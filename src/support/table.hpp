#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace photofinish {
enum class alignment { left, centre, right };

std::string padded(const std::string& text, std::size_t width, alignment side);

/// Rows of text under headings. Every row has a cell for each heading; any more are left out.
struct table {
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;

  std::vector<std::size_t> column_widths() const;

  /// A pipe table with centred headings and right-aligned cells, all escaped.
  std::string markdown() const;

  /// The heading line, then a line per row. The first `left_aligned` columns hold words.
  std::vector<std::string> plain_lines(std::size_t left_aligned) const;
};
}  // namespace photofinish
