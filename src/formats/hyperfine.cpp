#include "formats/metrics.hpp"
#include "formats/readers.hpp"

#include <cmath>

namespace photofinish::formats {
namespace {
void check_exit(results::state_ending& ending, json_value code) {
  if (code.is_missing() || code.optional_number() == 0) return;
  ending.status = results::state_status::failed;
  ending.reason = code.is_null() ? "a run was ended by a signal"
                                 : "a run exited with code " + std::string(code.text());
}

void add_version_1(file_builder& out, json_value result) {
  const auto times = result["times"].numbers();
  out.add_figure(time_metric("wall_time"),
                 {result["mean"].number(), result["stddev"].optional_number(), times.size()});
  const double user = result["user"].optional_number().value_or(NAN);
  const double system = result["system"].optional_number().value_or(NAN);
  const auto add_time = [&](const char* name, const char* key, double mean) {
    out.add_figure(with_alias(time_metric(name), key), {.value = mean, .samples = times.size()});
  };
  add_time("cpu_time", "", user + system);
  add_time("user_time", "user", user);
  add_time("system_time", "system", system);
  out.add_figure(with_alias(peak_memory_metric(false), "memory_usage_byte"),
                 reading_of(result["memory_usage_byte"].numbers()));
  out.add_samples(times);
  for (const auto code : result["exit_codes"].items()) check_exit(out.state().ending, code);
}

results::metric metric_of(std::string_view key, json_value unit) {
  const auto time = [&](const char* name) {
    if (unit.text() != "second") unit.expected("'second'");
    return time_metric(name);
  };
  if (key == "time_wall_clock") return time("wall_time");
  if (key == "time_cpu") return time("cpu_time");
  if (key == "time_user") return time("user_time");
  if (key == "time_system") return time("system_time");
  if (key == "memory_peak_resident") return peak_memory_metric(false);
  if (unit.text_or_empty() == "second") return time_metric(std::string(key));
  return own_metric(key, unit.text_or_empty() == "byte" ? "bytes" : "");
}

void add_version_2(file_builder& out, json_value result) {
  for (const auto figure : result["summary"].members()) {
    out.add_figure(with_alias(metric_of(figure.key(), figure["unit"]), figure.key()),
                   {figure["mean"].optional_number().value_or(NAN),
                    figure["stddev"].optional_number(), figure["count"].count()});
  }
  std::vector<double> times;
  for (const auto run : result["measurements"].items()) {
    const double time = run["time_wall_clock"]["value"].optional_number().value_or(NAN);
    if (std::isfinite(time)) times.push_back(time);
    check_exit(out.state().ending, run["exit_code"]);
  }
  out.add_samples(std::move(times));
}
}  // namespace

results::result_file read_hyperfine(json_value root, file_builder out) {
  const auto version = root["schema_version"];
  if (version.count() > 2) version.expected("1 or 2, the versions that this release reads");
  const bool is_version_2 = version.count() == 2;
  const auto platform = root["metadata"]["platform"];
  out.describe("system", platform["os"].text_or_empty());
  out.describe("architecture", platform["architecture"].text_or_empty());

  for (const auto result : root["results"].items()) {
    auto& state = out.add_state();
    state.timer = results::timer_kind::whole_process;
    state.id.benchmark = result[result["name"].is_null() ? "command" : "name"].text();
    for (const auto parameter : result["parameters"].members()) {
      const auto value = parameter.is(json_kind::object) ? parameter["value"] : parameter;
      state.id.axes.push_back({std::string(parameter.key()), std::string(value.text())});
    }
    (is_version_2 ? add_version_2 : add_version_1)(out, result);
  }
  return out.finish(is_version_2 ? "hyperfine 2" : "hyperfine 1");
}
}  // namespace photofinish::formats
