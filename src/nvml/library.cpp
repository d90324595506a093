#include "nvml/library.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace photofinish::nvml {
namespace {
// The little of NVML's ABI that we use, so that building needs no toolkit.
constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int no_permission = 4;
constexpr int insufficient_size = 7;
constexpr int driver_not_loaded = 9;
constexpr int function_not_found = 13;
constexpr int exclusive_process_mode = 3;
constexpr unsigned rated_power_clock = 0xffffff01;
constexpr unsigned long long not_available = ~0ULL;
constexpr int multiprocessor_clock = 1;

// Why a clock is below its highest.
constexpr unsigned long long user_setting = 0x2;
constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long thermal_slowdown = 0x20 | 0x40;
constexpr unsigned long long power_brake = 0x80;

struct process_info {
  unsigned pid;
  unsigned long long used_memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct memory_info {
  unsigned long long total;
  unsigned long long free;
  unsigned long long used;
};

struct memory_info_v2 {
  unsigned version = sizeof(memory_info_v2) | 2U << 24U;
  unsigned long long total;
  unsigned long long reserved;
  unsigned long long free;
  unsigned long long used;
};

struct utilization {
  unsigned gpu;
  unsigned memory;
};
}  // namespace

template <typename... Arguments>
int library::call(const char* function, Arguments... arguments) const {
  void* const address = m_library == nullptr ? nullptr : ::dlsym(m_library, function);
  if (address == nullptr) return function_not_found;
  return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
}

template <typename... Arguments>
std::string library::text_from(const char* function, Arguments... arguments) const {
  std::array<char, 128> text{};
  call(function, arguments..., text.data(), static_cast<unsigned>(text.size() - 1));
  return text.data();
}

void* library::handle_of(int gpu) const {
  void* handle = nullptr;
  call("nvmlDeviceGetHandleByIndex_v2", static_cast<unsigned>(gpu), &handle);
  return handle;
}

library::library() : m_library(::dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (m_library == nullptr) return;
  if (const int status = call("nvmlInit_v2"); status != success) {
    if (status != driver_not_loaded) m_problem = formatted("NVML failed with error {}", status);
    return;
  }
  unsigned count = 0;
  int cuda = 0;
  call("nvmlDeviceGetCount_v2", &count);
  call("nvmlSystemGetCudaDriverVersion", &cuda);
  for (int index = 0; index < static_cast<int>(count); ++index) {
    void* const handle = handle_of(index);
    if (handle == nullptr) continue;  // not ours to use, as under a batch system
    m_gpus.push_back({.name = text_from("nvmlDeviceGetName", handle),
                      .index = index,
                      .uuid = text_from("nvmlDeviceGetUUID", handle),
                      .driver_version = text_from("nvmlSystemGetDriverVersion"),
                      .cuda_version = formatted("{}.{}", cuda / 1000, cuda % 1000 / 10)});
  }
}

library::~library() { call("nvmlShutdown"); }

std::optional<std::vector<process>> library::compute_processes(int gpu) const {
  std::vector<process_info> found;
  unsigned count = 0;
  int status = insufficient_size;
  while (status == insufficient_size) {
    count += 16;  // room for those that start between two calls
    found.resize(count);
    status = call("nvmlDeviceGetComputeRunningProcesses_v3", handle_of(gpu), &count, found.data());
  }
  if (status != success) return std::nullopt;
  std::vector<process> processes(count);
  for (unsigned i = 0; i < count; ++i) {
    processes[i] = {.id = static_cast<pid_t>(found[i].pid),
                    .bytes = found[i].used_memory == not_available ? 0 : found[i].used_memory};
  }
  return processes;
}

memory_use library::memory(int gpu) const {
  memory_info whole{};
  memory_info_v2 detail{};
  call("nvmlDeviceGetMemoryInfo", handle_of(gpu), &whole);
  call("nvmlDeviceGetMemoryInfo_v2", handle_of(gpu), &detail);
  return {.total = whole.total, .used = whole.used - std::min(whole.used, detail.reserved)};
}

bool library::drives_a_display(int gpu) const {
  int active = 0;
  call("nvmlDeviceGetDisplayActive", handle_of(gpu), &active);
  return active != 0;
}

unsigned library::busy_percent(int gpu) const {
  utilization rates{};
  return call("nvmlDeviceGetUtilizationRates", handle_of(gpu), &rates) == success ? rates.gpu : 0;
}

bool library::allows_one_process_only(int gpu) const {
  int mode = 0;
  call("nvmlDeviceGetComputeMode", handle_of(gpu), &mode);
  return mode == exclusive_process_mode;
}

int library::compute_capability(int gpu) const {
  int major = 0;
  int minor = 0;
  call("nvmlDeviceGetCudaComputeCapability", handle_of(gpu), &major, &minor);
  return 10 * major + minor;
}

clock_state library::clocks(int gpu) const {
  void* const handle = handle_of(gpu);
  clock_state state;
  call("nvmlDeviceGetClockInfo", handle, multiprocessor_clock, &state.megahertz);
  call("nvmlDeviceGetMaxClockInfo", handle, multiprocessor_clock, &state.highest_megahertz);
  if (int mode = 0; call("nvmlDeviceGetPersistenceMode", handle, &mode) == success) {
    state.is_persistent = mode != 0;
  }
  unsigned long long reasons = 0;
  // Older drivers know it by the second name.
  if (call("nvmlDeviceGetCurrentClocksEventReasons", handle, &reasons) == function_not_found) {
    call("nvmlDeviceGetCurrentClocksThrottleReasons", handle, &reasons);
  }
  state.is_set_by_user = (reasons & user_setting) != 0;
  if ((reasons & thermal_slowdown) != 0) state.held_down_by.emplace_back("heat");
  if ((reasons & power_cap) != 0) state.held_down_by.emplace_back("its power limit");
  if ((reasons & power_brake) != 0) state.held_down_by.emplace_back("its power supply");
  if ((reasons & hardware_slowdown) != 0 && state.held_down_by.empty()) {
    state.held_down_by.emplace_back("its hardware's protection");
  }
  return state;
}

template <typename... Arguments>
void library::change(const std::string& address, const char* function,
                     Arguments... arguments) const {
  if (m_library == nullptr) throw cannot_finish("this machine has no NVML (libnvidia-ml.so.1)");
  if (!m_problem.empty()) throw cannot_finish(m_problem);
  void* handle = nullptr;
  if (call("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &handle) != success) {
    throw cannot_finish("NVML knows no GPU at " + address);
  }
  const int status = call(function, handle, arguments...);
  if (status == no_permission) throw cannot_finish("that needs root");
  if (status == not_supported) throw cannot_finish("this GPU does not support that");
  if (status != success)
    throw cannot_finish(formatted("{} failed with error {}", function, status));
}

void library::set_persistence_mode(const std::string& address, bool enabled) const {
  change(address, "nvmlDeviceSetPersistenceMode", enabled ? 1 : 0);
}

void library::lock_clocks(const std::string& address, std::optional<unsigned> megahertz) const {
  const unsigned limit = megahertz.value_or(rated_power_clock);
  change(address, "nvmlDeviceSetGpuLockedClocks", limit, limit);
}

void library::unlock_clocks(const std::string& address) const {
  change(address, "nvmlDeviceResetGpuLockedClocks");
}
}  // namespace photofinish::nvml
