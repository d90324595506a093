#include "race/gpu_load.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cstdlib>

namespace photofinish::race {
namespace {
using results::gpu_description;

// A desktop's compositor stays under this.
constexpr unsigned most_idle_percent = 10;
// A CUDA context takes more than this.
constexpr std::uint64_t most_idle_bytes = 200 << 20;
}  // namespace

/// CUDA reads the list up to its first entry that names no GPU.
std::vector<gpu_description> visible_gpus(const nvml::library& nvml) {
  const auto& all = nvml.gpus();
  const char* const listed = std::getenv("CUDA_VISIBLE_DEVICES");
  if (listed == nullptr) return all;
  std::vector<gpu_description> visible;
  for (const auto& entry : split(listed, ',')) {
    const auto word = trimmed(entry);
    // CUDA numbers only the GPUs that this process may open.
    const auto position = static_cast<std::size_t>(parse_integer(word).value_or(-1));
    const auto found =
        position < all.size()
            ? all.begin() + static_cast<std::ptrdiff_t>(position)
            : std::ranges::find_if(
                  all,
                  [&](const auto& gpu) { return !word.empty() && gpu.uuid.starts_with(word); });
    if (found == all.end()) break;
    visible.push_back(*found);
  }
  return visible;
}

std::string why_occupied(const nvml::library& nvml, int gpu) {
  if (const auto listed = nvml.compute_processes(gpu); listed && !listed->empty()) {
    return formatted("GPU {} is in use by process {}", gpu, listed->front().id);
  }
  const auto used = nvml.memory(gpu).used;
  if (used <= most_idle_bytes || nvml.drives_a_display(gpu)) return "";
  return formatted(
      "GPU {} has {} in use by a process that is not listed here, as in another container", gpu,
      format_bytes(static_cast<double>(used)));
}

std::string why_busy(const nvml::library& nvml, int gpu) {
  if (auto occupant = why_occupied(nvml, gpu); !occupant.empty()) return occupant;
  const auto load = nvml.busy_percent(gpu);
  return load > most_idle_percent ? formatted("GPU {} is {}% busy", gpu, load) : "";
}
}  // namespace photofinish::race
