#include "formats/spreadsheet.hpp"

#include "formats/input.hpp"
#include "formats/json_value.hpp"
#include "formats/limits.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace photofinish::formats {
namespace {
constexpr auto npos = std::string_view::npos;

// Title rows and log lines before the header may take this many bytes.
constexpr std::size_t header_reach = 1 << 20;

/// Takes rows off the front of a text. Lines end in LF, CRLF or CR.
class row_splitter {
 public:
  row_splitter(std::string_view text, char separator, std::size_t rows_before)
      : m_text(text), m_cell_ends{separator, '\r', '\n'}, m_row(rows_before) {}

  bool is_done() const { return m_text.empty(); }
  bool has_open_quote() const { return m_has_open_quote; }

  sheet_row next() {
    sheet_row row{.number = ++m_row};
    do {
      if (++m_cells > limits::values) {
        throw bad_input(formatted("row {}: over the limit of {} cells", m_row, limits::values));
      }
      row.cells.push_back(next_cell());
    } while (take(m_cell_ends[0]));
    take('\r');
    take('\n');
    return row;
  }

 private:
  bool take(char c) {
    if (!m_text.starts_with(c)) return false;
    m_text.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::size_t end) {
    const auto taken = m_text.substr(0, end);
    m_text.remove_prefix(taken.size());
    return taken;
  }

  std::string next_cell() {
    std::string cell;
    take_until(m_text.find_first_not_of(' '));
    for (bool is_quoted = take('"'); is_quoted;) {
      cell += take_until(m_text.find('"'));
      m_has_open_quote = !take('"');
      is_quoted = take('"');
      if (is_quoted) cell += '"';
    }
    cell += trimmed(take_until(m_text.find_first_of(m_cell_ends.data(), 0, m_cell_ends.size())));
    // The apostrophe that keeps a spreadsheet from running text as a formula.
    if (cell.starts_with('\'') && cell.find_first_of("=+-@\t\r", 1) == 1) cell.erase(0, 1);
    return cell;
  }

  std::string_view m_text;
  std::array<char, 3> m_cell_ends;
  std::size_t m_row;
  std::size_t m_cells = 0;
  bool m_has_open_quote = false;
};

void add_rows(sheet& table, row_splitter rows) {
  rows.next();
  while (!rows.is_done()) {
    auto row = rows.next();
    if (rows.has_open_quote()) {
      table.fail(row, row.cells.size() - 1, "the quote is never closed; is the file truncated?");
    }
    if (std::ranges::all_of(row.cells, &std::string::empty)) continue;
    if (row.cells == table.header.cells) continue;
    if (table.rows.size() == limits::states) {
      throw bad_input(formatted("over the limit of {} states", limits::states));
    }
    table.rows.push_back(std::move(row));
  }
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether the marks in "1,234,567" or "1,234.5" can be between groups of thousands.
bool groups_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto whole = cell.substr(0, cell.find_first_not_of(std::string("0123456789") + mark));
  const auto first = whole.find(mark);
  if (first == 0 || first > 3 || whole[0] == '0' || (whole.size() - first) % 4 != 0) return false;
  for (auto at = first; at < whole.size(); ++at) {
    if (is_digit(whole[at]) == ((at - first) % 4 == 0)) return false;
  }
  return cell.find(mark, whole.size()) == npos && cell.find_first_of("eE") != whole.size();
}

/// Without the spaces and apostrophes that group digits, and with a plain minus sign.
std::string without_ornament(std::string_view cell) {
  std::string plain;
  while (!cell.empty()) {
    const auto take = [&](std::string_view sign) {
      const bool is_there = cell.starts_with(sign);
      if (is_there) cell.remove_prefix(sign.size());
      return is_there;
    };
    if (take(" ") || take("'") || take("\u00A0") || take("\u202F") || take("\u2019")) continue;
    if (take("\u2212")) {
      plain += '-';
    } else {
      plain += cell.front();
      cell.remove_prefix(1);
    }
  }
  return plain;
}
}  // namespace

std::optional<std::size_t> sheet::column(std::string_view heading) const {
  const auto found = std::ranges::find(header.cells, heading, lower_case);
  if (found == header.cells.end()) return std::nullopt;
  return found - header.cells.begin();
}

void sheet::fail(const sheet_row& row, std::size_t column, const std::string& cause) const {
  const auto name = header[column].empty() ? std::to_string(column + 1) : in_quotes(header[column]);
  throw bad_input(formatted("row {}, column {}: {}", row.number, name, cause));
}

std::optional<sheet> find_sheet(std::string_view text, const std::vector<std::string>& headings) {
  const auto start = lower_case(text.substr(0, header_reach));
  for (std::size_t at = 0, lines = 0; at < start.size(); ++lines) {
    // A file of JSON may be one long line, in which find_first_of would make a call for each byte.
    const auto end = std::find_if(start.begin() + at, start.end(),
                                  [](char c) { return c == '\r' || c == '\n'; });
    const auto line = text.substr(at, end - start.begin() - at);
    const auto mentions = [&](const std::string& heading) {
      return std::string_view(start).substr(at, line.size()).find(heading) != npos;
    };
    for (const char separator :
         std::string_view(std::ranges::all_of(headings, mentions) ? ",;\t|" : "")) {
      sheet table{.header = row_splitter(line, separator, lines).next(),
                  .separator = separator,
                  .ends_in_line_break = text.ends_with('\n') || text.ends_with('\r')};
      const auto has = [&](const std::string& heading) {
        return table.column(heading).has_value();
      };
      if (!std::ranges::all_of(headings, has)) continue;
      add_rows(table, row_splitter(text.substr(at), separator, lines));
      return table;
    }
    at += line.size();
    at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  }
  return std::nullopt;
}

char decimal_mark_in(std::string_view cell) {
  const auto last = cell.find_last_of(".,");
  return last == npos || groups_thousands(cell, cell[last]) ? '\0' : cell[last];
}

std::optional<double> cell_number(std::string_view cell, char decimal_mark) {
  auto text = without_ornament(cell);
  const bool is_percent = text.ends_with('%');
  if (is_percent) text.pop_back();
  if (const char evident = decimal_mark_in(text)) decimal_mark = evident;
  for (const char mark : {'.', ','}) {
    const auto uses = std::ranges::count(text, mark);
    if (uses == 0 || (uses == 1 && mark == decimal_mark)) continue;
    if (!groups_thousands(text, mark) || (uses == 1 && decimal_mark == 0)) return std::nullopt;
    std::erase(text, mark);
  }
  std::ranges::replace(text, ',', '.');
  const auto value = parse_any_number(text);
  return value && is_percent ? *value / 100 : value;
}
}  // namespace photofinish::formats
