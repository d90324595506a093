#include "harness/output/csv.hpp"

#include "harness/axes.hpp"
#include "harness/output/cells.hpp"
#include "support/table.hpp"

#include <map>

namespace photofinish::harness {
namespace {
std::string unit_of(const nvbench::summary& figure) {
  static const std::map<std::string, std::string> units{{"duration", " (sec)"},
                                                        {"item_rate", " (elem/sec)"},
                                                        {"bytes", " (bytes)"},
                                                        {"byte_rate", " (bytes/sec)"}};
  const auto unit = units.find(hint_of(figure));
  return unit == units.end() ? "" : unit->second;
}

void add_row(keyed_table& rows, const nvbench::state& state) {
  const auto set = [&](const std::string& heading, std::string cell) {
    rows.set("fixed " + heading, heading, std::move(cell));
  };
  const auto& device = state.get_device();
  rows.add_row();
  set("Benchmark", state.get_benchmark().get_name());
  set("Device", device ? std::to_string(device->get_id()) : "");
  set("Device Name", device ? std::string(device->get_name()) : "");
  for (const auto& axis : state.get_benchmark().get_axes()) {
    const auto& value = state.get_axis_values().get_value(axis.name);
    if (axis.is_power_of_two) {
      rows.set("pow2 " + axis.name, axis.name + " (pow2)", short_text(axis, value));
    }
    rows.set("axis " + axis.name, axis.name, exact_text(value));
  }
  set("Skipped", state.is_skipped() ? "Yes" : "No");
  if (state.is_skipped()) return;
  for (const auto& figure : state.get_summaries()) {
    if (!is_visible(figure)) continue;
    rows.set("summary " + figure.get_tag(), heading_of(figure) + unit_of(figure),
             figure.has_value("value") ? exact_text(figure.get_value("value")) : "");
  }
}
}  // namespace

std::string csv_results(const nvbench::benchmark_vector& benchmarks) {
  keyed_table rows;
  std::vector<const nvbench::state*> states;
  for (const auto& benchmark : benchmarks) {
    for (const auto& state : benchmark->get_states()) {
      add_row(rows, state);
      states.push_back(&state);
    }
  }
  // Last, so that NVBench's own columns keep their places.
  for (std::size_t row = 0; row < states.size(); ++row) {
    if (!states[row]->is_skipped()) continue;
    rows.set_in_row(row, "reason", "Skip Reason", states[row]->get_skip_reason());
  }
  return rows.finish().csv();
}
}  // namespace photofinish::harness
