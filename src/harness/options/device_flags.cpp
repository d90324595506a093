#include "harness/options/flag_actions.hpp"
#include "support/axis_spec.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <nvbench/device_manager.cuh>

#include <algorithm>
#include <map>

namespace photofinish::harness {
namespace {
using nvbench::device_info;

std::vector<device_info> devices_named(flag_text ids) {
  const auto& manager = nvbench::device_manager::get();
  if (ids == "all") return manager.get_devices();
  std::vector<device_info> devices;
  for (const auto id : integer_values(ids)) {
    const auto& device = manager.get_device(static_cast<int>(std::clamp<long>(id, -1, 1 << 30)));
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
  }
  return devices;
}

void set_devices(benchmark_base& benchmark, flag_text ids) {
  if (!benchmark.get_is_cpu_only()) {
    benchmark.set_devices(devices_named(ids));
  } else if (ids != "all") {
    integer_values(ids);  // a mistyped list is still an error
  }
}

void change_devices(command_line& line, flag_text typed, flag_text outcome,
                    const std::function<void(const device_info&)>& change) {
  const auto devices = devices_named(line.latest_devices);
  if (devices.empty()) {
    throw bad_input(formatted("{} needs a GPU: {}", typed,
                              nvbench::device_manager::get().get_absence_reason()));
  }
  for (const auto& device : devices) {
    line.device_changes.emplace_back([=] {
      change(device);
      return formatted("Device {}: {}\n", device.get_id(), outcome);
    });
  }
}

void set_persistence_mode(command_line& line, flag_text typed, flag_text value) {
  if (value != "0" && value != "1") throw bad_input(typed + ": expected 0 or 1");
  const bool on = value == "1";
  change_devices(line, typed, on ? "persistence mode is on" : "persistence mode is off",
                 [on](const device_info& device) { device.set_persistence_mode(on); });
}

void lock_clocks(command_line& line, flag_text typed, flag_text value) {
  using enum device_info::clock_rate;
  static const std::map<std::string, device_info::clock_rate> rates{
      {"reset", none}, {"unlock", none}, {"none", none},      {"base", base},
      {"tdp", base},   {"max", maximum}, {"maximum", maximum}};
  if (!rates.contains(value)) throw bad_input(typed + ": expected base, max or reset");
  const auto rate = rates.at(value);
  change_devices(line, typed,
                 rate == none ? "clocks are unlocked" : "clocks are locked to " + value,
                 [rate](const device_info& device) { device.lock_gpu_clocks(rate); });
}
}  // namespace

std::vector<flag> device_flags() {
  return {
      {{"-d", "--devices", "--device"},
       "IDS",
       "0, 0,1, [0:3] or all (the default).",
       [](command_line& line, flag_text typed, flag_text ids) {
         line.latest_devices = ids;
         adjusts(set_devices)(line, typed, ids);
       }},
      {{"--pm", "--persistence-mode"},
       "0|1",
       "Set persistence mode on the latest -d, and exit. Needs root.",
       set_persistence_mode},
      {{"--lgc", "--lock-gpu-clocks"},
       "RATE",
       "Lock the clocks of the latest -d to base (tdp) or max, or reset them, and exit. Needs "
       "root.",
       lock_clocks},
  };
}
}  // namespace photofinish::harness
