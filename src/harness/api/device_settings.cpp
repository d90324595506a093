#include <nvbench/config.cuh>
#include <nvbench/device_info.cuh>

#include "device/runtime.hpp"
#include "nvml/library.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

namespace nvbench {
namespace {
using photofinish::cannot_finish;
using photofinish::nvml::library;

#ifdef NVBENCH_HAS_NVML
constexpr bool built_with_nvml = true;
#else
constexpr bool built_with_nvml = false;
#endif

void change(const device_info& gpu, const char* doing, auto action) try {
  if (!built_with_nvml) throw cannot_finish("this harness was built without NVML");
  action(library(), photofinish::device::pci_address(gpu.get_id()));
} catch (const cannot_finish& why) {
  throw cannot_finish(
      photofinish::formatted("cannot {} of device {}: {}", doing, gpu.get_id(), why.what()));
}
}  // namespace

void device_info::set_persistence_mode(bool enabled) const {
  change(*this, "set the persistence mode", [&](const library& nvml, const std::string& address) {
    nvml.set_persistence_mode(address, enabled);
  });
}

void device_info::lock_gpu_clocks(clock_rate rate) const {
  change(*this, "set the clocks", [&](const library& nvml, const std::string& address) {
    if (rate == clock_rate::none) nvml.unlock_clocks(address);
    if (rate == clock_rate::base) nvml.lock_clocks(address, std::nullopt);
    if (rate == clock_rate::maximum) {
      nvml.lock_clocks(address, static_cast<unsigned>(get_sm_default_clock_rate() / 1'000'000));
    }
  });
}
}  // namespace nvbench
