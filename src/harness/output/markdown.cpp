#include "harness/output/markdown.hpp"

#include "harness/axes.hpp"
#include "harness/output/cells.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <nvbench/device_manager.cuh>

#include <array>

namespace photofinish::harness {
namespace {
constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;
constexpr std::size_t million = 1'000'000;
constexpr std::array log_labels{"Run:", "Pass:", "Fail:", "Skip:", "Warn:", "Info:"};
constexpr std::array log_colors{"1", "1;32", "1;31", "1;36", "1;33", "2"};

std::string device_section(const nvbench::device_info& gpu) {
  const auto memory = gpu.get_global_memory_usage();
  const std::vector<std::string> facts{
      formatted("SM Version: {} (PTX Version: {})", gpu.get_sm_version(), gpu.get_ptx_version()),
      formatted("Number of SMs: {}", gpu.get_number_of_sms()),
      formatted("SM Default Clock Rate: {} MHz", gpu.get_sm_default_clock_rate() / million),
      formatted("Global Memory: {} MiB Free / {} MiB Total", memory.bytes_free / mib,
                memory.bytes_total / mib),
      formatted("Global Memory Bus Peak: {} GB/sec ({}-bit DDR @{}MHz)",
                gpu.get_global_memory_bus_bandwidth() / million / 1000,
                gpu.get_global_memory_bus_width(),
                gpu.get_global_memory_bus_peak_clock_rate() / million),
      formatted("Max Shared Memory: {} KiB/SM, {} KiB/Block", gpu.get_shared_memory_per_sm() / kib,
                gpu.get_shared_memory_per_block() / kib),
      formatted("L2 Cache Size: {} KiB", gpu.get_l2_cache_size() / kib),
      formatted("Maximum Active Blocks: {}/SM", gpu.get_max_blocks_per_sm()),
      formatted("Maximum Active Threads: {}/SM, {}/Block", gpu.get_max_threads_per_sm(),
                gpu.get_max_threads_per_block()),
      formatted("Available Registers: {}/SM, {}/Block", gpu.get_registers_per_sm(),
                gpu.get_registers_per_block()),
      formatted("ECC Enabled: {}", gpu.get_ecc_state() ? "Yes" : "No"),
  };
  return formatted("## [{}] {}\n* {}\n\n", gpu.get_id(), markdown_code(gpu.get_name()),
                   join(facts, "\n* "));
}

std::string results_table(const nvbench::benchmark_base& benchmark,
                          const std::optional<nvbench::device_info>& device) {
  keyed_table rows;
  for (const auto& state : benchmark.get_states()) {
    if (state.is_skipped() || state.get_device() != device) continue;
    rows.add_row();
    for (const auto& axis : benchmark.get_axes()) {
      const auto& value = state.get_axis_values().get_value(axis.name);
      rows.set("axis " + axis.name, axis.name,
               short_text(axis, value) + (axis.is_power_of_two ? " = " + exact_text(value) : ""));
    }
    for (const auto& figure : state.get_summaries()) {
      if (is_visible(figure))
        rows.set("summary " + figure.get_tag(), heading_of(figure), cell_of(figure));
    }
  }
  const auto& results = rows.finish();
  return results.headings.empty() ? "No data -- check log.\n" : results.markdown();
}

std::string axis_listing(const nvbench::axis& axis) {
  auto text = formatted("* {} : {}{}\n", markdown_code(axis.name), type_name(axis.type),
                        axis.is_power_of_two ? " [pow2]" : "");
  for (const auto& entry : axis.entries) {
    text += "  * " + markdown_code(entry.input_string);
    if (!entry.description.empty()) text += " (" + markdown_text(entry.description) + ")";
    text += "\n";
  }
  return text;
}
}  // namespace

std::string markdown_devices(const std::vector<nvbench::device_info>& devices) {
  std::string text = "# Devices\n\n";
  for (const auto& device : devices) text += device_section(device);
  const auto& absence = nvbench::device_manager::get().get_absence_reason();
  if (!absence.empty()) text += "None: " + absence + ".\n\n";
  return text;
}

std::string markdown_log_line(nvbench::log_level level, const std::string& message) {
  return formatted("{:<5} {}\n", log_labels[static_cast<std::size_t>(level)], printable(message));
}

std::string markdown_results(const nvbench::benchmark_vector& benchmarks) {
  std::string text = "# Benchmark Results\n";
  for (const auto& benchmark : benchmarks) {
    text += "\n## " + markdown_text(benchmark->get_name()) + "\n";
    if (benchmark->get_states().empty() || benchmark->get_devices().empty()) {
      text += "\n" + results_table(*benchmark, std::nullopt);
      continue;
    }
    for (const auto& device : benchmark->get_devices()) {
      text += formatted("\n### [{}] {}\n\n{}", device.get_id(), markdown_text(device.get_name()),
                        results_table(*benchmark, device));
    }
  }
  return text;
}

std::string markdown_in_color(const std::string& text) {
  std::string colored;
  for (auto line : split(text, '\n')) {
    if (line.starts_with('#')) line = formatted("\033[1;34m{}\033[0m", line);
    for (std::size_t level = 0; level < log_labels.size(); ++level) {
      const std::string_view label = log_labels[level];
      if (!line.starts_with(label)) continue;
      line.replace(0, label.size(), formatted("\033[{}m{}\033[0m", log_colors[level], label));
    }
    colored += line + "\n";
  }
  return colored;
}

std::string markdown_listing(const nvbench::benchmark_vector& benchmarks) {
  auto text = markdown_devices(nvbench::device_manager::get().get_devices()) + "# Benchmarks\n";
  for (std::size_t index = 0; index < benchmarks.size(); ++index) {
    const auto& benchmark = *benchmarks[index];
    text += formatted("\n## [{}] {} ({} configurations)\n\n### Axes\n\n", index,
                      markdown_code(benchmark.get_name()), benchmark.get_config_count());
    for (const auto& axis : benchmark.get_axes()) text += axis_listing(axis);
  }
  return text;
}
}  // namespace photofinish::harness
