#include "formats/metrics.hpp"
#include "formats/readers.hpp"

#include <cmath>

namespace photofinish::formats {
namespace {
void describe_machine(file_builder& out, json_value machine) {
  out.describe("host", machine["node"].text_or_empty());
  out.describe("system", machine["system"].text_or_empty());
  out.describe("architecture", machine["machine"].text_or_empty());
  out.describe("Python", machine["python_version"].text_or_empty());
  // Projects may replace any of this through a hook.
  if (const auto cpu = machine["cpu"]; cpu.is(json_kind::object)) {
    out.describe("CPU", cpu["brand"].text_or_empty());
    out.describe("CPU", cpu["brand_raw"].text_or_empty());
  }
}

/// People cut the list short, and leave a note in it.
std::vector<double> times_in(json_value data) {
  std::vector<double> times;
  for (const auto item : data.items()) {
    if (item.is(json_kind::number) && std::isfinite(item.number())) times.push_back(item.number());
  }
  return times;
}
}  // namespace

results::result_file read_pytest_benchmark(json_value root, file_builder out) {
  describe_machine(out, root["machine_info"]);
  const auto commit = root["commit_info"]["id"].text_or_empty();
  if (commit != "unversioned" && commit != "unknown") out.file().commit = commit;

  for (const auto benchmark : root["benchmarks"].items()) {
    auto& state = out.add_state();
    state.timer = results::timer_kind::whole_process;
    state.id.benchmark = benchmark["fullname"].text();
    const auto stats = benchmark["stats"];
    out.add_figure(
        time_metric("wall_time"),
        {stats["mean"].number(), stats["stddev"].optional_number(), stats["rounds"].count()});
    for (const auto extra : benchmark["extra_info"].members()) {
      if (!extra.is(json_kind::number)) continue;
      out.add_figure(own_metric(extra.key()), {.value = extra.number()});
    }
    if (out.wants_samples()) out.add_samples(times_in(stats["data"]));
  }
  return out.finish("pytest-benchmark");
}
}  // namespace photofinish::formats
