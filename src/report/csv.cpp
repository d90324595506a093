#include "report/phrases.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace photofinish::report {
namespace {
std::string exact(std::optional<double> number) { return number ? formatted("{}", *number) : ""; }

std::vector<std::string> identity_cells(const results::state_id& id) {
  std::vector<std::string> axes;
  axes.reserve(id.axes.size());
  for (const auto& axis : id.axes) axes.push_back(axis.name + "=" + axis.value);
  return {id.benchmark, join(axes, " "), id.device ? std::to_string(*id.device) : ""};
}

std::string reason_cell(const compare::state_comparison& state) {
  if (!state.accepted) return state.reason;
  return formatted("accepted by {}{}{}", name(*state.accepted), state.reason.empty() ? "" : "; ",
                   state.reason);
}
}  // namespace

std::string csv_view(const compare::comparison& result) {
  table rows{.headings = {"suite", "benchmark", "axes", "device", "status", "metric", "unit",
                          "base", "target", "delta", "interval_low", "interval_high", "base_noise",
                          "target_noise", "rounds", "reason", "other_metrics"}};
  for (const auto* state : result.by_importance()) {
    if (result.hides(*state)) continue;
    const auto& tested = state->tested;
    auto& row = rows.rows.emplace_back(identity_cells(state->id));
    row.insert(row.begin(), state->suite);
    row.insert(
        row.end(),
        {name(state->status), state->metric.name, state->metric.unit, exact(state->value.base),
         exact(state->value.target), exact(state->delta), tested ? exact(tested->low) : "",
         tested ? exact(tested->high) : "", exact(state->noise.base), exact(state->noise.target),
         std::to_string(state->observations.size()), reason_cell(*state), others_phrase(*state)});
  }
  return rows.csv();
}

std::string csv_view(const results::result_file& run) {
  table rows{.headings = {"benchmark", "axes", "device", "status", "reason"}};
  for (const auto& metric : run.metrics) {
    rows.headings.push_back(metric.name + (metric.unit.empty() ? "" : " (" + metric.unit + ")"));
  }
  for (const auto& state : run.states) {
    auto& row = rows.rows.emplace_back(identity_cells(state.id));
    row.insert(row.end(), {name(state.ending.status), state.ending.reason});
    const auto first = row.size();
    row.resize(rows.headings.size());
    for (const auto& figure : state.figures) row[first + figure.metric] = exact(figure.value);
  }
  return rows.csv();
}
}  // namespace photofinish::report
