#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// CSV as programs and spreadsheets write it.
namespace photofinish::formats {
struct sheet_row {
  std::size_t number = 0;  // as a spreadsheet shows it
  std::vector<std::string> cells;

  /// Empty beyond the last.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

struct sheet {
  sheet_row header;
  std::vector<sheet_row> rows;  // without empty ones and repeats of the header
  char separator = ',';
  bool ends_in_line_break = true;

  /// The first with this heading, which is in lower case.
  std::optional<std::size_t> column(std::string_view heading) const;

  /// Throws bad_input: "row 3, column 'Noise': <cause>".
  [[noreturn]] void fail(const sheet_row& row, std::size_t column, const std::string& cause) const;
};

/// The table under the first line with these headings, in lower case, between commas, semicolons,
/// tabs or bars. Nothing if no line near the start has them.
/// @throws bad_input for a quote that is never closed, and beyond the limits.
std::optional<sheet> find_sheet(std::string_view text, const std::vector<std::string>& headings);

/// The mark that the cell can only be using for decimals, or 0.
char decimal_mark_in(std::string_view cell);

/// From "0.5", "1,23E-05", "12,5 %" or "1.234.567". `decimal_mark` settles what "1,234" means;
/// if it is 0, that is no number.
std::optional<double> cell_number(std::string_view cell, char decimal_mark);
}  // namespace photofinish::formats
