#include "harness/output/json.hpp"

#include "harness/axes.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <nvbench/device_manager.cuh>

// Lists start as null, since that is how NVBench writes an empty one.
namespace photofinish::harness {
namespace {
json meta_json(const std::vector<std::string>& args) {
  const json format{{"major", 1}, {"minor", 0}, {"patch", 0}, {"string", "1.0.0"}};
  const json interface{{"major", 0},
                       {"minor", 1},
                       {"patch", 0},
                       {"string", "0.1.0"},
                       {"git_branch", "photofinish"},
                       {"git_sha", ""},
                       {"git_version", version()},
                       {"git_is_dirty", false}};
  return {{"argv", args}, {"version", {{"json", format}, {"nvbench", interface}}}};
}

// NVBench's compare tools need these objects to be equal, so they can gain no key.
json device_json(const nvbench::device_info& gpu) {
  return {{"id", gpu.get_id()},
          {"name", gpu.get_name()},
          {"sm_version", gpu.get_sm_version()},
          {"ptx_version", gpu.get_ptx_version()},
          {"sm_default_clock_rate", gpu.get_sm_default_clock_rate()},
          {"number_of_sms", gpu.get_number_of_sms()},
          {"max_blocks_per_sm", gpu.get_max_blocks_per_sm()},
          {"max_threads_per_sm", gpu.get_max_threads_per_sm()},
          {"max_threads_per_block", gpu.get_max_threads_per_block()},
          {"registers_per_sm", gpu.get_registers_per_sm()},
          {"registers_per_block", gpu.get_registers_per_block()},
          {"global_memory_size", gpu.get_global_memory_size()},
          {"global_memory_bus_peak_clock_rate", gpu.get_global_memory_bus_peak_clock_rate()},
          {"global_memory_bus_width", gpu.get_global_memory_bus_width()},
          {"global_memory_bus_bandwidth", gpu.get_global_memory_bus_bandwidth()},
          {"l2_cache_size", gpu.get_l2_cache_size()},
          {"shared_memory_per_sm", gpu.get_shared_memory_per_sm()},
          {"shared_memory_per_block", gpu.get_shared_memory_per_block()},
          {"ecc_state", gpu.get_ecc_state()}};
}

json devices_json() {
  json list = json::array();
  for (const auto& device : nvbench::device_manager::get().get_devices()) {
    list.push_back(device_json(device));
  }
  return list;
}

void add_settings(json& object, const nvbench::detail::settings& settings) {
  object["min_samples"] = settings.min_samples;
  object["cold_warmup_runs"] = settings.cold_warmup_runs;
  object["cold_max_warmup_walltime"] = settings.cold_max_warmup_walltime;
  object["batch_target_time"] = settings.batch_target_time;
  object["skip_time"] = settings.skip_time;
  object["timeout"] = settings.timeout;
}

json values_json(const nvbench::named_values& values) {
  json list;
  for (const auto& name : values.get_names()) {
    const auto& value = values.get_value(name);
    list.push_back({{"name", name}, {"type", type_name(value)}, {"value", exact_text(value)}});
  }
  return list;
}

json axis_json(const nvbench::axis& axis) {
  json values;
  for (const auto& entry : axis.entries) {
    json value{{"input_string", entry.input_string}, {"description", entry.description}};
    if (axis.type == nvbench::axis_type::type) {
      value["is_active"] = entry.is_active;
    } else {
      std::visit([&](const auto& held) { value["value"] = held; }, entry.value);
    }
    values.push_back(std::move(value));
  }
  return {{"name", axis.name},
          {"type", type_name(axis.type)},
          {"flags", axis.is_power_of_two ? "pow2" : ""},
          {"values", values}};
}

json summary_json(nvbench::summary figure) {
  json object{{"tag", figure.get_tag()}};
  for (const char* key : {"name", "description", "hint", "hide"}) {
    if (figure.has_value(key)) object[key] = exact_text(figure.get_value(key));
    figure.remove_value(key);
  }
  if (figure.get_size() > 0) object["data"] = values_json(figure);
  return object;
}

std::string indented(const std::string& text, std::size_t levels) {
  const std::string margin(2 * levels, ' ');
  return margin + join(split(text, '\n'), "\n" + margin);
}

/// An object at that depth, with a last member whose items are already text, two levels deeper.
std::string with_list(const json& object, std::size_t depth, const char* key,
                      const std::vector<std::string>& items) {
  const std::string margin(2 * depth, ' ');
  auto text = indented(json_text(object, 2), depth);
  text.resize(text.rfind('\n'));
  text += formatted(",\n{}  \"{}\": [", margin, key);
  for (const auto& item : items) text.append(&item == items.data() ? "\n" : ",\n").append(item);
  return text += (items.empty() ? "" : "\n  " + margin) + "]\n" + margin + "}";
}

/// On one line, since a line for each number would triple the file.
std::string samples_text(const nvbench::sample_set& samples) {
  json object{{"timer", samples.timer}, {"cpu_time", samples.cpu}};
  if (!samples.gpu.empty()) object["gpu_time"] = samples.gpu;
  if (samples.sm_clock.size() == samples.cpu.size()) {
    object["sm_clock_rate"] =
        std::vector<std::int64_t>(samples.sm_clock.begin(), samples.sm_clock.end());
  }
  return indented(json_text(object), 6);
}

std::string state_text(const nvbench::state& state) {
  json object{{"name", state.get_axis_values_as_string()}};
  add_settings(object, state.get_settings());
  const auto& device = state.get_device();
  object["device"] = device ? json(device->get_id()) : json();
  object["type_config_index"] = state.get_type_config_index();
  object["axis_values"] = values_json(state.get_axis_values());
  json& summaries = object["summaries"];
  for (const auto& figure : state.get_summaries()) summaries.push_back(summary_json(figure));
  object["is_skipped"] = state.is_skipped();
  if (state.is_skipped()) object["skip_reason"] = state.get_skip_reason();
  if (state.has_failed()) object["is_failed"] = true;
  if (state.has_wrong_output()) object["has_wrong_output"] = true;
  if (!state.get_output_digest().empty()) object["output_digest"] = state.get_output_digest();
  std::vector<std::string> sets;
  for (const auto& samples : state.get_samples()) sets.push_back(samples_text(samples));
  return with_list(object, 4, "raw_samples", sets);
}

json benchmark_json(const nvbench::benchmark_base& benchmark, std::size_t index) {
  json object{{"name", benchmark.get_name()}, {"index", index}};
  add_settings(object, benchmark.get_settings());
  // Not null when empty, which would stop NVBench's compare tools.
  json& devices = object["devices"] = json::array();
  for (const auto& device : benchmark.get_devices()) devices.push_back(device.get_id());
  json& axes = object["axes"];
  for (const auto& axis : benchmark.get_axes()) axes.push_back(axis_json(axis));
  return object;
}
}  // namespace

std::string json_results::text(const std::vector<std::string>& args,
                               const nvbench::benchmark_vector& benchmarks) {
  json root{{"meta", meta_json(args)}, {"devices", devices_json()}};
  std::vector<std::string> texts;
  for (const auto& benchmark : benchmarks) {
    const auto [entry, is_new] = m_benchmarks.try_emplace(benchmark.get());
    auto& [expected, states] = entry->second;
    if (is_new) expected = benchmark->get_config_count();
    while (states.size() < benchmark->get_states().size()) {
      states.push_back(state_text(benchmark->get_states()[states.size()]));
    }
    if (states.size() < expected) root["meta"]["is_partial"] = true;
    texts.push_back(with_list(benchmark_json(*benchmark, texts.size()), 2, "states", states));
  }
  return with_list(root, 0, "benchmarks", texts) + "\n";
}

std::string json_listing(const nvbench::benchmark_vector& benchmarks) {
  json list = json::array();
  for (const auto& benchmark : benchmarks) {
    json axes = json::array();
    for (const auto& axis : benchmark->get_axes()) {
      axes.push_back(axis_json(axis));
      for (auto& value : axes.back()["values"]) value.erase("is_active");
    }
    list.push_back({{"name", benchmark->get_name()}, {"index", list.size()}, {"axes", axes}});
  }
  return json_text({{"benchmarks", list}}, 2) + "\n";
}

std::string json_device_listing() { return json_text({{"devices", devices_json()}}, 2) + "\n"; }
}  // namespace photofinish::harness
