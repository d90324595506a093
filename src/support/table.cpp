#include "support/table.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish {
namespace {
std::string csv_cell(std::string text) {
  const bool is_formula =
      text.find_first_of("=+-@\t\r") == 0 && !parse_number(text) && text != "-inf";
  if (is_formula) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  replace_all(text, "\"", "\"\"");
  return '"' + text + '"';
}

std::string csv_line(std::vector<std::string> cells) {
  std::ranges::transform(cells, cells.begin(), csv_cell);
  return join(cells, ",") + "\n";
}
}  // namespace

std::string padded(const std::string& text, std::size_t width, alignment side) {
  const auto spare = width - std::min(width, display_width(text));
  std::size_t before = 0;
  if (side == alignment::centre) before = spare / 2;
  if (side == alignment::right) before = spare;
  return std::string(before, ' ') + text + std::string(spare - before, ' ');
}

std::vector<std::size_t> table::column_widths() const {
  std::vector<std::size_t> widths(headings.size());
  std::ranges::transform(headings, widths.begin(), display_width);
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  return widths;
}

table table::without_empty_columns() const {
  table kept{.rows = std::vector<std::vector<std::string>>(rows.size())};
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    kept.headings.push_back(headings[column]);
    for (std::size_t row = 0; row < rows.size(); ++row) kept.rows[row].push_back(rows[row][column]);
  }
  return kept;
}

std::string table::markdown() const {
  table escaped = *this;
  for (auto& heading : escaped.headings) heading = markdown_text(heading);
  for (auto& row : escaped.rows) std::ranges::transform(row, row.begin(), markdown_text);

  const auto widths = escaped.column_widths();
  const auto line = [&](const std::vector<std::string>& cells, alignment side) {
    std::string text = "|";
    for (std::size_t column = 0; column < widths.size(); ++column) {
      text += " " + padded(cells[column], widths[column], side) + " |";
    }
    return text + "\n";
  };
  std::string text = line(escaped.headings, alignment::centre) + "|";
  for (const auto width : widths) text += std::string(width + 2, '-') + "|";
  text += "\n";
  for (const auto& row : escaped.rows) text += line(row, alignment::right);
  return text;
}

std::string table::csv() const {
  std::string text = csv_line(headings);
  for (const auto& row : rows) text += csv_line(row);
  return text;
}

void keyed_table::set_in_row(std::size_t row, const std::string& key, const std::string& heading,
                             std::string cell) {
  const auto [column, is_new] = m_columns.try_emplace(key, m_columns.size());
  if (is_new) m_table.headings.push_back(heading);
  m_table.rows[row].resize(m_columns.size());
  m_table.rows[row][column->second] = std::move(cell);
}

const table& keyed_table::finish() {
  for (auto& row : m_table.rows) row.resize(m_columns.size());
  return m_table;
}

std::vector<std::string> table::plain_lines(std::size_t left_aligned) const {
  const auto widths = column_widths();
  const auto line = [&](std::vector<std::string> cells) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      cells[column] = padded(printable(cells[column]), widths[column],
                             column < left_aligned ? alignment::left : alignment::right);
    }
    const auto text = join(cells, "  ");
    return text.substr(0, text.find_last_not_of(' ') + 1);
  };
  std::vector<std::string> lines{line(headings)};
  for (const auto& row : rows) lines.push_back(line(row));
  return lines;
}
}  // namespace photofinish
