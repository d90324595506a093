#pragma once

#include "nvml/library.hpp"

#include <string>
#include <vector>

/// Whether a GPU is free to race on.
namespace photofinish::race {
/// Those that CUDA_VISIBLE_DEVICES leaves, in its order.
std::vector<results::gpu_description> visible_gpus(const nvml::library& nvml);

/// Call these while none of our processes runs. They are empty if they find no user.
///
/// A process that the driver lists, or memory that only an unlisted one can be holding: inside a
/// container the driver may hide the processes outside it.
std::string why_occupied(const nvml::library& nvml, int gpu);
/// The same, or else a load, which the driver goes on reporting for up to a second after its cause.
std::string why_busy(const nvml::library& nvml, int gpu);
}  // namespace photofinish::race
