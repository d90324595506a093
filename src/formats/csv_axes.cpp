#include "formats/csv_axes.hpp"

#include "formats/input.hpp"
#include "formats/metrics.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

// Two facts decide. An axis is filled in every row of its benchmark, and tells rows apart that
// the axes before it do not. And of the columns that a benchmark adds, the axes come first.
namespace photofinish::formats {
namespace {
using row_list = std::vector<const sheet_row*>;

/// Rows that agree in all the columns given so far are in one group.
class row_groups {
 public:
  explicit row_groups(const row_list& rows) : m_rows(rows), m_groups(rows.size()) {}

  /// Whether that made more groups.
  bool split_by(std::size_t column) {
    if (m_count == m_rows.size()) return false;
    std::unordered_map<std::string, std::size_t> numbers;
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
      auto key = std::to_string(m_groups[i]).append(" ").append((*m_rows[i])[column]);
      m_groups[i] = numbers.try_emplace(std::move(key), numbers.size()).first->second;
    }
    return std::exchange(m_count, numbers.size()) < numbers.size();
  }

 private:
  const row_list& m_rows;
  std::vector<std::size_t> m_groups;
  std::size_t m_count = 1;
};

std::vector<row_list> rows_by_benchmark(const sheet& table, std::size_t benchmark_column) {
  std::vector<row_list> lists;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const auto& row : table.rows) {
    const auto [entry, is_new] = positions.try_emplace(row[benchmark_column], lists.size());
    (is_new ? lists.emplace_back() : lists[entry->second]).push_back(&row);
  }
  return lists;
}

/// For each column that has any, the number of cells that are not empty.
std::map<std::size_t, std::size_t> filled_cells(const row_list& rows, std::size_t width) {
  std::map<std::size_t, std::size_t> counts;
  for (const auto* row : rows) {
    for (std::size_t column = 0; column < std::min(width, row->cells.size()); ++column) {
      if (!row->cells[column].empty()) ++counts[column];
    }
  }
  return counts;
}

class axis_finder {
 public:
  axis_finder(const sheet& table, std::vector<column_use>& uses)
      : m_table(table), m_uses(uses), m_is_used(uses.size()) {}

  void add_benchmark(const row_list& rows, std::optional<std::size_t> device_column) {
    const auto filled = filled_cells(rows, m_uses.size());
    row_groups groups(rows);
    if (device_column) groups.split_by(*device_column);
    for (const auto& [column, count] : filled) {
      if (m_uses[column] == column_use::axis) groups.split_by(column);
    }
    std::vector<std::size_t> added;
    std::size_t last_axis = 0;
    for (const auto& [column, count] : filled) {
      if (m_is_used[column]) continue;
      m_is_used[column] = true;
      added.push_back(column);
      auto& use = m_uses[column];
      if (use == column_use::undecided && count < rows.size()) use = column_use::summary;
      if (use == column_use::undecided && groups.split_by(column)) use = column_use::axis;
      if (use == column_use::axis) last_axis = column;
    }
    bool is_past_axes = false;
    for (const auto column : added) {
      auto& use = m_uses[column];
      if (use == column_use::undecided) {
        const bool is_axis = !is_past_axes && (column < last_axis || guess_axis(rows, column));
        use = is_axis ? column_use::axis : column_use::summary;
      }
      is_past_axes = is_past_axes || use == column_use::summary;
    }
  }

  std::vector<std::string> take_warnings() { return std::move(m_warnings); }

 private:
  /// For a column between the axes and the summaries: an axis with one value, or a summary?
  bool guess_axis(const row_list& rows, std::size_t column) {
    const auto cell = (*rows.front())[column];
    if (!std::ranges::all_of(rows, [&](auto* row) { return (*row)[column] == cell; })) return false;
    if (!cell_number(cell, '.')) return true;
    const auto heading = m_table.header[column];
    // A lone number may be a measured one, which as an axis would match no other run.
    const bool is_axis =
        rows.size() > 1 && own_metric(heading).better == results::direction::unknown;
    m_warnings.push_back(
        "column " + in_quotes(heading) + " was read as " +
        (is_axis ? "an axis, but may be a summary" : "a summary, but may be an axis") +
        "; NVBench's JSON leaves no such doubt");
    return is_axis;
  }

  const sheet& m_table;
  std::vector<column_use>& m_uses;
  std::vector<bool> m_is_used;  // by an earlier benchmark
  std::vector<std::string> m_warnings;
};
}  // namespace

std::vector<std::string> find_axes(const sheet& table, std::size_t benchmark_column,
                                   std::optional<std::size_t> device_column,
                                   std::vector<column_use>& uses) {
  axis_finder finder(table, uses);
  for (const auto& rows : rows_by_benchmark(table, benchmark_column)) {
    finder.add_benchmark(rows, device_column);
  }
  return finder.take_warnings();
}
}  // namespace photofinish::formats
