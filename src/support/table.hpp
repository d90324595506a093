#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace photofinish {
enum class alignment { left, centre, right };

std::string padded(const std::string& text, std::size_t width, alignment side);

/// Rows of text under headings. Every row has one cell per heading.
struct table {
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;

  std::vector<std::size_t> column_widths() const;

  table without_empty_columns() const;

  /// A pipe table with centred headings and right-aligned cells, all escaped.
  std::string markdown() const;

  /// RFC 4180 quoting. Text that a spreadsheet would run as a formula gets an apostrophe.
  std::string csv() const;

  /// The heading line, then a line per row. The first `left_aligned` columns hold words.
  std::vector<std::string> plain_lines(std::size_t left_aligned) const;
};

/// Builds a table whose columns appear as their keys are first used.
class keyed_table {
 public:
  void add_row() { m_table.rows.emplace_back(); }

  /// In the latest row.
  void set(const std::string& key, const std::string& heading, std::string cell) {
    set_in_row(m_table.rows.size() - 1, key, heading, std::move(cell));
  }
  void set_in_row(std::size_t row, const std::string& key, const std::string& heading,
                  std::string cell);

  /// Cells that were never set are empty.
  const table& finish();

 private:
  table m_table;
  std::map<std::string, std::size_t> m_columns;
};
}  // namespace photofinish
