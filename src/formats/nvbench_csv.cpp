#include "formats/csv_axes.hpp"
#include "formats/csv_columns.hpp"
#include "formats/input.hpp"
#include "formats/nvbench_summaries.hpp"
#include "formats/readers.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::formats {
namespace {
constexpr const char* comma_advice =
    "NVBench does not quote its cells, so a comma in a name or a value shifts the columns; quote "
    "that cell, or use its JSON";

class csv_reader {
 public:
  explicit csv_reader(sheet table)
      : m_table(std::move(table)),
        m_headings(summaries_in(m_table)),
        m_uses(m_headings.size()),
        m_kinds(m_headings.size()),
        m_powers(m_headings.size()) {}

  results::result_file read() {
    drop_notes();
    check_widths();
    find_decimal_mark();
    assign_columns();
    assign_by_skipped_states();
    m_out.file().warnings = find_axes(m_table, m_benchmark, m_device, m_uses);
    learn_summaries();
    for (const auto& row : m_table.rows) add_state(row);
    return m_out.finish("NVBench CSV");
  }

 private:
  /// Lines of one cell, such as a log line or a remark under the table.
  void drop_notes() {
    auto& rows = m_table.rows;
    if (!m_table.ends_in_line_break && !rows.empty() &&
        rows.back().cells.size() < m_table.header.cells.size()) {
      m_table.fail(rows.back(), rows.back().cells.size() - 1, "the file is truncated here");
    }
    std::erase_if(rows, [](const sheet_row& row) {
      return std::ranges::count(row.cells, "") + 1 == std::ssize(row.cells);
    });
  }

  void check_widths() const {
    // Every row may end in a separator that the header lacks.
    auto narrowest = std::numeric_limits<std::size_t>::max();
    for (const auto& row : m_table.rows) narrowest = std::min(narrowest, row.cells.size());
    const auto width = m_table.header.cells.size();
    for (const auto& row : m_table.rows) {
      for (auto column = width; column < row.cells.size(); ++column) {
        if (column < narrowest && row[column].empty()) continue;
        m_table.fail(row, column, std::string("the header ends before this. ") + comma_advice);
      }
    }
  }

  /// Times are fractions, so they show it.
  void find_decimal_mark() {
    for (const auto& row : m_table.rows) {
      for (std::size_t column = 0; column < width_of(row); ++column) {
        const char mark =
            m_headings[column].hint == "duration" ? decimal_mark_in(row[column]) : '\0';
        if (mark == 0 || !cell_number(row[column], mark)) continue;
        if (m_decimal_mark != 0 && mark != m_decimal_mark) {
          m_table.fail(row, column,
                       formatted("{} has '{}' for decimals, but earlier times have '{}'; import "
                                 "the original again with '.' as the decimal mark",
                                 in_quotes(row[column]), mark, m_decimal_mark));
        }
        m_decimal_mark = mark;
      }
    }
    if (m_decimal_mark == 0 && m_table.separator == ',') m_decimal_mark = '.';
  }

  /// Those whose heading or place leaves no doubt.
  void assign_columns() {
    for (std::size_t column = 0; column < m_uses.size(); ++column) {
      const auto heading = m_table.header[column];
      if (column < m_skipped) m_uses[column] = column_use::axis;
      if (m_headings[column].is_evident() &&
          (column > m_skipped || !m_headings[column].tag.empty())) {
        m_uses[column] = column_use::summary;
      }
      if (heading.empty()) m_uses[column] = column_use::other;
    }
    for (const auto column : {{m_benchmark}, {m_skipped}, m_device, m_device_name, m_reason}) {
      if (column) m_uses[*column] = column_use::other;
    }
    assign_powers();
  }

  /// A skipped state has axes and no summaries. But an axis that every state has comes before
  /// "Skipped", so a full column after it is somebody's remarks.
  void assign_by_skipped_states() {
    std::vector<std::size_t> filled(m_uses.size());
    std::vector<bool> is_in_skipped(m_uses.size());
    for (const auto& row : m_table.rows) {
      const bool skipped = is_skipped(row);
      for (std::size_t column = 0; column < width_of(row); ++column) {
        if (row[column].empty()) continue;
        ++filled[column];
        if (skipped) is_in_skipped[column] = true;
      }
    }
    for (std::size_t column = 0; column < m_uses.size(); ++column) {
      const bool may_be_axis =
          m_uses[column] != column_use::other && m_headings[column].tag.empty();
      if (may_be_axis && is_in_skipped[column] && filled[column] < m_table.rows.size()) {
        m_uses[column] = column_use::axis;
      }
    }
  }

  /// "N (pow2)" repeats the axis "N".
  void assign_powers() {
    std::unordered_map<std::string_view, std::size_t> powers;
    constexpr std::string_view suffix = " (pow2)";
    for (std::size_t column = 0; column < m_uses.size(); ++column) {
      const auto heading = m_table.header[column];
      if (!lower_case(heading).ends_with(suffix)) continue;
      powers.emplace(heading.substr(0, heading.size() - suffix.size()), column);
      m_uses[column] = column_use::other;
    }
    for (std::size_t column = 0; column < m_uses.size(); ++column) {
      if (const auto power = powers.extract(m_table.header[column])) {
        m_uses[column] = column_use::axis;
        m_powers[column] = power.mapped();
      }
    }
  }

  void learn_summaries() {
    std::unordered_map<std::string, std::size_t> repeats;
    for (std::size_t column = 0; column < m_uses.size(); ++column) {
      if (m_uses[column] != column_use::summary) continue;
      auto [tag, name, hint] = m_headings[column];
      if (tag.empty()) {
        const auto nth = ++repeats[name];
        tag = nth == 1 ? name : formatted("{} #{}", name, nth);
      }
      m_kinds[column] = &m_summaries.learn(tag, name, hint);
    }
  }

  std::size_t width_of(const sheet_row& row) const {
    return std::min(row.cells.size(), m_headings.size());
  }

  bool is_skipped(const sheet_row& row) const {
    const auto word = lower_case(row[m_skipped]);
    if (word == "yes" || word == "true") return true;
    if (word == "no" || word == "false") return false;
    if (word.empty()) m_table.fail(row, m_skipped, "it is empty; remove rows that are no results");
    m_table.fail(
        row, m_skipped,
        formatted("expected Yes or No, found {}. {}", in_quotes(row[m_skipped]), comma_advice));
  }

  /// Nothing for text.
  std::optional<double> number(const sheet_row& row, std::size_t column) const {
    const auto value = cell_number(row[column], m_decimal_mark);
    if (!value && cell_number(row[column], '.') && cell_number(row[column], ',')) {
      m_table.fail(row, column,
                   in_quotes(row[column]) +
                       " may have decimals or thousands; save it without separators of thousands "
                       "and with more decimals");
    }
    return value;
  }

  /// As NVBench wrote it, before any spreadsheet.
  std::string axis_text(const sheet_row& row, std::size_t column) const {
    if (const auto power = m_powers[column]; power && row[*power].starts_with("2^")) {
      const auto exponent = parse_integer(row[*power].substr(2)).value_or(-1);
      if (exponent >= 0 && exponent < 64) return std::to_string(std::uint64_t{1} << exponent);
    }
    const auto cell = row[column];
    const bool is_respelt = cell.find_first_of(",E") != std::string_view::npos ||
                            cell.starts_with("0.0000") ||
                            (m_decimal_mark == ',' && decimal_mark_in(cell) == 0);
    const auto value = is_respelt ? number(row, column) : std::nullopt;
    const bool is_text = !value || cell.ends_with('%') || parse_integer(cell) ||
                         (m_decimal_mark == '.' && decimal_mark_in(cell) == ',');
    return is_text ? std::string(cell) : formatted("{}", *value);
  }

  void add_summary(const sheet_row& row, std::size_t column) {
    auto& kind = *m_kinds[column];
    const auto value = number(row, column);
    const bool is_needed = kind.use < nvbench_summaries::role::other;
    if (!value && is_needed) {
      m_table.fail(row, column, "expected a number, found " + in_quotes(row[column]));
    }
    if (value == 0 && is_needed && m_headings[column].hint == "duration") {
      m_table.fail(row, column,
                   in_quotes(row[column]) + " was rounded to zero; save it with all its decimals");
    }
    const bool is_count = kind.tag.ends_with("/sample_size");
    if (value && is_count && *value != std::floor(*value)) {
      m_table.fail(
          row, column,
          in_quotes(row[column]) + " is no count; save it without separators of thousands");
    }
    if (value) m_summaries.add(kind, *value);
  }

  std::optional<int> device_of(const sheet_row& row) const {
    if (!m_device || row[*m_device].empty()) return std::nullopt;
    const auto index = device_index(number(row, *m_device));
    if (!index) {
      m_table.fail(row, *m_device, "expected a device's index, found " + in_quotes(row[*m_device]));
    }
    return index;
  }

  void add_state(const sheet_row& row) {
    auto& state = m_out.add_state();
    state.id = {.benchmark = std::string(row[m_benchmark]), .device = device_of(row)};
    const bool has_run = !is_skipped(row);
    if (!has_run) skip_nvbench_state(state, m_reason ? row[*m_reason] : "");
    for (std::size_t column = 0; column < width_of(row); ++column) {
      if (row[column].empty()) continue;
      if (m_uses[column] == column_use::axis) {
        state.id.axes.push_back({m_table.header.cells[column], axis_text(row, column)});
      }
      if (m_uses[column] == column_use::summary && has_run) add_summary(row, column);
    }
    m_summaries.end_state();
    if (state.id.device && m_device_name) {
      m_out.file().gpus.try_emplace(*state.id.device, row[*m_device_name]);
    }
  }

  sheet m_table;
  std::size_t m_benchmark = m_table.column("benchmark").value_or(0);
  std::size_t m_skipped = m_table.column("skipped").value_or(0);
  std::optional<std::size_t> m_device = m_table.column("device");
  std::optional<std::size_t> m_device_name = m_table.column("device name");
  std::optional<std::size_t> m_reason = m_table.column("skip reason");
  char m_decimal_mark = 0;
  // By column.
  std::vector<csv_summary> m_headings;
  std::vector<column_use> m_uses;
  std::vector<nvbench_summaries::kind*> m_kinds;
  std::vector<std::optional<std::size_t>> m_powers;

  file_builder m_out{false};
  nvbench_summaries m_summaries{m_out};
};
}  // namespace

std::optional<results::result_file> read_nvbench_csv(std::string_view text) {
  auto table = find_sheet(text, {"benchmark", "skipped"});
  if (!table) return std::nullopt;
  return csv_reader(std::move(*table)).read();
}
}  // namespace photofinish::formats
