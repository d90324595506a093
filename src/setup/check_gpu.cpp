#include "race/gpu_load.hpp"
#include "setup/checks.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::setup {
namespace {
using enum severity;

finding without_gpu(const nvml::library& nvml) {
  if (!nvml.problem().empty()) {
    return {"driver", warning, nvml.problem() + ", so other users of a GPU would go unnoticed.",
            "See what nvidia-smi says. After the driver is updated, reboot."};
  }
  if (!nvml.gpus().empty()) {
    return {"driver", warning, "CUDA_VISIBLE_DEVICES hides every GPU.",
            "Unset it, or name a GPU that nvidia-smi -L lists."};
  }
  return {"driver", warning, "No NVIDIA driver or GPU was found, so only CPU code can be raced.",
          "Install the driver, or start the container with --gpus all."};
}

void check_users(const nvml::library& nvml, const std::vector<results::gpu_description>& gpus,
                 bool is_needed, findings& found) {
  std::vector<std::string> reasons;
  for (const auto& gpu : gpus) {
    if (auto reason = race::why_busy(nvml, gpu.index); !reason.empty()) {
      reasons.push_back(std::move(reason));
    }
  }
  const auto busy = join(reasons, "; ") + ".";
  if (reasons.size() == gpus.size()) {
    found.push_back({"other users", is_needed ? problem : warning, busy,
                     "Wait for that work to end (--gpu-wait), or race beside it, with more noise "
                     "(--allow-busy-gpu)."});
  } else if (!reasons.empty()) {
    found.push_back({"other users", ok, busy + " A race will take an idle one."});
  } else if (!nvml.compute_processes(gpus.front().index)) {
    found.push_back({"other users", warning, "The driver does not list who uses the GPU.",
                     "Make sure yourself that nobody does during a race."});
  } else {
    found.push_back({"other users", ok, "None."});
  }
}

void check_clocks(const nvml::library& nvml, int gpu, findings& found) {
  const auto clocks = nvml.clocks(gpu);
  const auto speed =
      clocks.highest_megahertz == 0
          ? formatted("GPU {} does not report its clock", gpu)
          : formatted("GPU {} is at {} of {} MHz", gpu, clocks.megahertz, clocks.highest_megahertz);
  if (!clocks.held_down_by.empty()) {
    found.push_back({"clocks", warning,
                     formatted("{}, held down by {}.", speed, join(clocks.held_down_by, " and ")),
                     formatted("Let it cool, and check its power supply. A lower, locked clock is "
                               "steadier: sudo nvidia-smi -i {} --lock-gpu-clocks=MHZ",
                               gpu)});
  } else if (clocks.is_set_by_user) {
    found.push_back({"clocks", ok, speed + ", under a limit that someone has set."});
  } else {
    // NVML can lock a clock, but has no call that says whether one is locked.
    found.push_back({"clocks", ok, speed + ", and is not throttled.",
                     formatted("Races need no locked clock, but may settle sooner with one: sudo "
                               "nvidia-smi -i {} --lock-gpu-clocks=MHZ",
                               gpu)});
  }
  if (clocks.is_persistent == false) {
    found.push_back({"persistence", warning,
                     formatted("Persistence mode is off on GPU {}, so each process of a race may "
                               "wait for the driver to start.",
                               gpu),
                     formatted("sudo nvidia-smi -i {} --persistence-mode=1", gpu)});
  }
}
}  // namespace

findings check_gpus(bool is_needed) {
  const nvml::library nvml;
  const auto gpus = race::visible_gpus(nvml);
  if (gpus.empty()) return {without_gpu(nvml)};

  std::vector<std::string> names;
  names.reserve(gpus.size());
  for (const auto& gpu : gpus) names.push_back(formatted("GPU {} is {}", gpu.index, gpu.name));
  findings found{{"driver", ok,
                  formatted("{}, for CUDA up to {}. {}.", gpus.front().driver_version,
                            gpus.front().cuda_version, join(names, "; "))}};
  check_users(nvml, gpus, is_needed, found);
  for (const auto& gpu : gpus) check_clocks(nvml, gpu.index, found);
  return found;
}
}  // namespace photofinish::setup
