#include "formats/nvbench_json.hpp"

#include "support/format.hpp"

// Files of 2021 hold states, axis values and summaries in objects, keyed by name; later ones in
// lists. All call themselves version 1.0.0, so this goes by shape.
namespace photofinish::formats {
namespace {
using role = nvbench_summaries::role;

/// A value that is one of the summary's `data`, or in 2021 one of its members.
json_value datum(json_value summary, std::string_view name) {
  const auto data = summary["data"];
  for (const auto entry : data.items()) {
    if (entry["name"].text() == name) return entry;
  }
  return summary[name];
}

std::string_view attribute(json_value summary, std::string_view name) {
  const auto value = summary[name];
  return (value.is(json_kind::object) ? value["value"] : value).text_or_empty();
}

std::vector<results::axis_value> axes_of(json_value values) {
  std::vector<results::axis_value> axes;
  for (const auto entry : values.children()) {
    const auto value = entry["value"];
    const bool is_float = entry["type"].text_or_empty() == "float64";
    axes.push_back({std::string(values.is(json_kind::object) ? entry.key() : entry["name"].text()),
                    is_float ? formatted("{}", value.number()) : std::string(value.text())});
  }
  return axes;
}

/// NVBench writes any number for a CPU-only state, so none is an error.
std::optional<int> device_of(json_value id) { return device_index(id.optional_number()); }

void end_early(results::state_run& run, json_value state) {
  run.ending.wrong_output = state["has_wrong_output"].flag();
  const bool has_failed = state["is_failed"].flag() || run.ending.wrong_output;
  if (has_failed || state["is_skipped"].flag()) {
    skip_nvbench_state(run, state["skip_reason"].text_or_empty());
  }
  if (has_failed) run.ending.status = results::state_status::failed;
}

struct benchmark_facts {
  std::string_view name;
  bool is_cpu_only;
};

benchmark_facts facts_of(json_value benchmark) {
  const auto states = benchmark["states"];
  if (states.is_missing()) states.expected("a list");
  // Those that were objects have been read and are gone.
  if (!states.children().empty()) states.fail("a state is not an object");
  const auto devices = benchmark["devices"];
  return {benchmark["name"].text(), !devices.is_missing() && devices.items().empty()};
}
}  // namespace

std::optional<json_value> nvbench_json::add_summaries(json_value summaries) {
  std::optional<json_value> sidecar;
  const bool is_old = summaries.is(json_kind::object);
  for (const auto summary : summaries.children()) {
    const auto tag = is_old ? summary.key() : summary["tag"].text();
    auto* kind = m_summaries.find(tag);
    if (kind == nullptr) {
      kind = &m_summaries.learn(tag, attribute(summary, is_old ? "short_name" : "name"),
                                attribute(summary, "hint"));
    }
    if (kind->use == role::sample_file && !sidecar) sidecar = summary;
    if (kind->use > role::other) continue;
    const auto entry = datum(summary, "value");
    if (kind->use == role::other && entry["type"].text_or_empty() == "string") continue;
    m_summaries.add(*kind, entry["value"].optional_number().value_or(NAN));
  }
  return sidecar;
}

void nvbench_json::add_samples(json_value state, std::optional<json_value> sidecar) {
  if (const auto sets = state["raw_samples"].items(); !sets.empty()) {
    m_out.add_samples((*sets.begin())[metric_name(m_out.state().timer)].numbers());
  } else if (sidecar) {
    const auto path = datum(*sidecar, "filename")["value"].text_or_empty();
    m_out.add_samples(m_sidecars.load(std::string(path), datum(*sidecar, "size")["value"].count()));
  }
}

void nvbench_json::add_state(json_value state, std::size_t benchmark) {
  auto& run = m_out.add_state();
  m_benchmarks.push_back(benchmark);
  run.id.axes = axes_of(state["axis_values"]);
  run.id.device = device_of(state["device"]);
  run.ending.digest = state["output_digest"].text_or_empty();
  end_early(run, state);
  const bool has_run = run.ending.status == results::state_status::measured;
  const auto sidecar = has_run ? add_summaries(state["summaries"]) : std::nullopt;
  m_summaries.end_state();
  if (has_run && m_out.wants_samples()) add_samples(state, sidecar);
}

results::result_file nvbench_json::finish(json_value root) {
  std::vector<benchmark_facts> benchmarks;
  for (const auto benchmark : root["benchmarks"].items()) benchmarks.push_back(facts_of(benchmark));
  std::map<std::optional<int>, json_value> devices;
  for (const auto device : root["devices"].items())
    devices.emplace(device_of(device["id"]), device);

  auto& file = m_out.file();
  for (std::size_t i = 0; i < file.states.size(); ++i) {
    auto& state = file.states[i];
    if (m_benchmarks[i] >= benchmarks.size()) root["benchmarks"].fail("this key is there twice");
    const auto& benchmark = benchmarks[m_benchmarks[i]];
    state.id.benchmark = benchmark.name;
    if (benchmark.is_cpu_only) state.id.device.reset();
    if (benchmark.is_cpu_only && state.figures.empty()) {
      state.timer = results::timer_kind::cpu_clock;
    }
    const auto device = devices.find(state.id.device);
    if (!state.id.device || device == devices.end()) continue;
    file.gpus.try_emplace(*state.id.device, device->second["name"].text());
    if (const auto peak = device->second["global_memory_bus_bandwidth"].count()) {
      state.ending.peak_bandwidth = static_cast<double>(peak);
    }
  }
  if (root["meta"]["is_partial"].flag()) {
    file.warnings.emplace_back("states are missing: the run is under way, or was stopped");
  }
  m_sidecars.warn(file.warnings);
  return m_out.finish("NVBench JSON");
}
}  // namespace photofinish::formats
