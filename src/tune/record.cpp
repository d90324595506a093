#include "tune/record.hpp"

#include "formats/input.hpp"
#include "formats/spreadsheet.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "tune/source_text.hpp"

#include <cmath>

namespace photofinish::tune {
namespace {
constexpr const char* version_heading = "record_version";
constexpr int record_version = 1;

/// The last with this heading, since a knob may have the same name.
std::size_t last_column(const formats::sheet& cells, std::string_view heading) {
  auto column = cells.header.cells.size() - 1;
  while (lower_case(cells.header[column]) != heading) --column;
  return column;
}

std::optional<double> number_in(const formats::sheet& cells, std::string_view cell) {
  return formats::cell_number(cell, cells.separator == ';' ? ',' : '.');
}

double score_in(const formats::sheet& cells, const formats::sheet_row& row, std::size_t column) {
  const double score = number_in(cells, row[column]).value_or(0);
  if (!std::isfinite(score) || score <= 0) {
    cells.fail(row, column, formats::in_quotes(row[column]) + " is not a positive number");
  }
  return score;
}

record record_in(const formats::sheet& cells) {
  const auto status = last_column(cells, "status");
  const auto score = last_column(cells, "score");
  const auto version = cells.column(version_heading);
  record measured;
  std::vector<std::size_t> knob_columns;
  for (std::size_t column = 0; column < cells.header.cells.size(); ++column) {
    if (column == status || column == score || column == version || cells.header[column].empty())
      continue;
    knob_columns.push_back(column);
    measured.knob_names.emplace_back(cells.header[column]);
  }
  if (knob_columns.empty()) throw bad_input("there is no column for a knob");

  std::set<variant> seen;
  for (const auto& row : cells.rows) {
    if (version && number_in(cells, row[*version]) != record_version) {
      cells.fail(row, *version,
                 formats::in_quotes(row[*version]) + " is not a version that this release reads");
    }
    recorded_trial trial{.status = std::string(row[status])};
    for (const auto column : knob_columns) {
      const auto value = parse_integer(row[column]);
      if (!value)
        cells.fail(row, column,
                   formats::in_quotes(row[column]) +
                       " is not an integer, and this column counts as a knob");
      trial.values.push_back(value.value_or(0));
    }
    if (!seen.insert(trial.values).second) cells.fail(row, 0, "this variant is listed twice");
    if (trial.status.empty()) cells.fail(row, status, "it is empty");
    if (lower_case(trial.status) == "ok" || !row[score].empty())
      trial.score = score_in(cells, row, score);
    measured.trials.push_back(std::move(trial));
  }
  return measured;
}
}  // namespace

std::string to_csv(const record& measured) {
  table cells{.headings = measured.knob_names};
  cells.headings.insert(cells.headings.end(), {"status", "score", version_heading});
  for (const auto& trial : measured.trials) {
    auto& row = cells.rows.emplace_back();
    for (const auto value : trial.values) row.push_back(std::to_string(value));
    row.push_back(trial.status);
    row.push_back(trial.score ? formatted("{:#.6g}", trial.score.value_or(0)) : "");
    row.push_back(std::to_string(record_version));
  }
  return cells.csv();
}

record read_record(std::string_view csv, const std::string& file_name) {
  const auto lines = lines_of(csv, file_name);
  if (lines.empty()) throw bad_input(file_name + " is empty");
  try {
    const auto cells =
        formats::find_sheet(csv.substr(lines.front().data() - csv.data()), {"status", "score"});
    if (!cells) throw bad_input("no line has the headings 'status' and 'score'");
    return record_in(*cells);
  } catch (const bad_input& error) {
    throw bad_input(file_name + ": " + error.what());
  }
}
}  // namespace photofinish::tune
