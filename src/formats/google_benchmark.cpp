#include "formats/metrics.hpp"
#include "formats/readers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace photofinish::formats {
namespace {
/// The rows of one benchmark with one set of arguments.
struct run {
  std::string_view name;
  std::vector<json_value> repetitions;
  std::optional<json_value> mean;
  std::optional<json_value> deviation;
};

struct row_name {
  std::string_view run;
  std::string_view aggregate;  // empty for a repetition
};

row_name name_of(json_value row, const std::set<std::string, std::less<>>& all_names) {
  const auto name = row["name"].text();
  const auto cut = std::min(name.rfind('_'), name.size());
  const row_name by_suffix{name.substr(0, cut), name.substr(std::min(cut + 1, name.size()))};
  if (const auto type = row["run_type"]; !type.is_null()) {
    const auto whole = row["run_name"].text_or_empty();
    if (type.text() == "iteration") return {.run = whole.empty() ? name : whole};
    if (type.text() != "aggregate") type.expected("iteration or aggregate");
    const auto aggregate = row["aggregate_name"].text_or_empty();
    return whole.empty() || aggregate.empty() ? by_suffix : row_name{whole, aggregate};
  }
  // Until 2018 only a suffix marks an aggregate, and a benchmark may be called "rolling_mean".
  const auto has = [&](const char* suffix) {
    return all_names.contains(std::string(by_suffix.run) + suffix);
  };
  const auto suffix = by_suffix.aggregate;
  const bool is_statistic = suffix == "mean" || suffix == "median" || suffix == "stddev";
  if (is_statistic && has("_mean") && has("_stddev")) return by_suffix;
  return {.run = name};
}

std::vector<run> runs_of(json_value rows) {
  std::set<std::string, std::less<>> all_names;
  for (const auto row : rows.items()) {
    if (row["run_type"].is_null()) all_names.emplace(row["name"].text());
  }
  std::vector<run> runs;
  std::map<std::array<std::string_view, 3>, std::size_t> positions;
  for (const auto row : rows.items()) {
    if (!row["big_o"].is_null() || (!row["rms"].is_null() && row["real_time"].is_null())) continue;
    const auto [name, aggregate] = name_of(row, all_names);
    if (!aggregate.empty() && aggregate != "mean" && aggregate != "stddev") continue;
    // The indices tell a name that was registered twice from a repetition.
    const auto [entry, is_new] =
        positions.try_emplace({name, row["family_index"].text_or_empty(),
                               row["per_family_instance_index"].text_or_empty()},
                              runs.size());
    auto& group = is_new ? runs.emplace_back(run{.name = name}) : runs[entry->second];
    if (aggregate.empty()) group.repetitions.push_back(row);
    if (aggregate == "mean") group.mean = row;
    if (aggregate == "stddev") group.deviation = row;
  }
  return runs;
}

double units_per_second(json_value unit) {
  const auto name = unit.is_null() ? "ns" : unit.text();
  if (name == "ns") return 1e9;
  if (name == "us") return 1e6;
  if (name == "ms") return 1e3;
  if (name == "s") return 1;
  unit.expected("ns, us, ms or s");
}

/// The finite values of each measured key, with times in seconds.
using columns = std::map<std::string_view, std::vector<double>>;

void add_row(columns& values, json_value row) {
  static const std::set<std::string_view> not_measured{"family_index", "per_family_instance_index",
                                                       "repetitions",  "repetition_index",
                                                       "threads",      "iterations"};
  const double scale = units_per_second(row["time_unit"]);
  if (const auto time = row["real_time"]; time.is_missing()) time.expected("a number");
  for (const auto member : row.members()) {
    const bool is_time = member.key() == "real_time" || member.key() == "cpu_time";
    if (!is_time && (!member.is(json_kind::number) || not_measured.contains(member.key())))
      continue;
    const double value = member.optional_number().value_or(NAN) / (is_time ? scale : 1);
    if (std::isfinite(value)) values[member.key()].push_back(value);
  }
}

results::metric metric_of(std::string_view key) {
  if (key == "real_time") return time_metric("wall_time");
  if (key == "cpu_time") return time_metric("cpu_time");
  if (key == "items_per_second") return item_rate_metric();
  if (key == "bytes_per_second") return byte_rate_metric();
  if (key == "max_bytes_used") return peak_memory_metric(true);
  auto metric = own_metric(key, key == "net_heap_growth" ? "bytes" : "");
  metric.is_exact = key == "allocs_per_iter";
  return metric;
}

/// Whether one of the repetitions failed or was skipped.
bool ends_early(results::state_ending& ending, const run& group) {
  for (const auto row : group.repetitions) {
    if (row["error_occurred"].flag()) {
      ending = {results::state_status::failed, std::string(row["error_message"].text_or_empty())};
      break;
    }
    if (row["skipped"].flag()) {
      ending = {results::state_status::skipped, std::string(row["skip_message"].text_or_empty())};
    }
  }
  return ending.status != results::state_status::measured;
}

void add_state(file_builder& out, const run& group) {
  auto& state = out.add_state();
  state.id.benchmark = group.name;
  state.timer = results::timer_kind::whole_process;
  if (ends_early(state.ending, group)) return;

  columns values;
  columns deviations;
  for (const auto row : group.repetitions) add_row(values, row);
  const auto mean = group.repetitions.empty() ? group.mean : std::nullopt;
  if (mean) add_row(values, *mean);
  if (mean && group.deviation) add_row(deviations, *group.deviation);
  const auto add_figure = [&](std::string_view key) {
    auto numbers = reading_of(values[key]);
    if (mean) {
      numbers.deviation = reading_of(deviations[key]).value;
      numbers.samples = (*mean)["repetitions"].count();
    }
    out.add_figure(with_alias(metric_of(key), key), numbers);
    return numbers.value;
  };
  // First, so that no counter can take their names.
  const double real_time = add_figure("real_time");
  const double cpu_time = add_figure("cpu_time");
  const bool rates_use_real_time = group.name.find("/real_time") != std::string_view::npos ||
                                   group.name.find("/manual_time") != std::string_view::npos;
  const double seconds = rates_use_real_time ? real_time : cpu_time;
  state.ending.elements = work_done(add_figure("items_per_second"), seconds);
  state.ending.bytes = work_done(add_figure("bytes_per_second"), seconds);
  for (const auto& column : values) add_figure(column.first);
  if (!mean) out.add_samples(std::move(values["real_time"]));
}
}  // namespace

results::result_file read_google_benchmark(json_value root, file_builder out) {
  const auto context = root["context"];
  out.describe("host", context["host_name"].text_or_empty());
  out.describe("cores", context["num_cpus"].text_or_empty());
  out.describe("library build", context["library_build_type"].text_or_empty());
  for (const auto& group : runs_of(root["benchmarks"])) add_state(out, group);
  return out.finish("Google Benchmark");
}
}  // namespace photofinish::formats
