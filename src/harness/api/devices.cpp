#include <nvbench/device_info.cuh>
#include <nvbench/device_manager.cuh>

#include "device/runtime.hpp"
#include "device/timing_kernels.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <map>

namespace nvbench {
namespace device = photofinish::device;

namespace {
std::size_t hertz(cudaDeviceAttr kilohertz, int id) {
  return static_cast<std::size_t>(device::attribute(kilohertz, id)) * 1000;
}
}  // namespace

bool device_info::is_active() const { return device::current_device() == m_id; }

void device_info::set_active() const { device::check(cudaSetDevice(m_id), "selecting a device"); }

const cudaDeviceProp& device_info::get_cuda_device_prop() const {
  static std::map<int, cudaDeviceProp> known;
  if (!known.contains(m_id)) {
    cudaDeviceProp properties{};
    device::check(cudaGetDeviceProperties(&properties, m_id), "reading a device's properties");
    known.emplace(m_id, properties);
  }
  return known.at(m_id);
}

device_info::memory_info device_info::get_global_memory_usage() const {
  const device::scoped_device scope(m_id);
  memory_info usage{};
  device::check(cudaMemGetInfo(&usage.bytes_free, &usage.bytes_total), "reading free memory");
  return usage;
}

int device_info::get_sm_version() const {
  return get_cuda_device_prop().major * 100 + get_cuda_device_prop().minor * 10;
}

int device_info::get_ptx_version() const {
  const device::scoped_device scope(m_id);
  return device::timing_kernels_ptx_version();
}

std::size_t device_info::get_sm_default_clock_rate() const {
  return hertz(cudaDevAttrClockRate, m_id);
}

std::size_t device_info::get_global_memory_bus_peak_clock_rate() const {
  return hertz(cudaDevAttrMemoryClockRate, m_id);
}

std::size_t device_info::get_global_memory_bus_bandwidth() const {
  const auto bytes_wide = static_cast<std::size_t>(get_global_memory_bus_width()) / 8;
  return 2 * get_global_memory_bus_peak_clock_rate() * bytes_wide;
}

std::size_t device_info::get_l2_cache_size() const {
  return static_cast<std::size_t>(get_cuda_device_prop().l2CacheSize);
}

device_manager::device_manager() {
  int count = 0;
  if (const auto error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    m_absence_reason = driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(error);
    return;
  }
  for (int id = 0; id < count; ++id) m_devices.emplace_back(id);
}

device_manager& device_manager::get() {
  static device_manager instance;
  return instance;
}

const device_info& device_manager::get_device(int id) const {
  if (id >= 0 && id < get_number_of_devices()) return m_devices[static_cast<std::size_t>(id)];
  throw photofinish::bad_input(photofinish::formatted(
      "there is no device {}: {}", id,
      m_devices.empty() ? m_absence_reason
                        : "CUDA sees " + photofinish::counted(m_devices.size(), "device")));
}

void device_manager::set_used_devices(std::vector<device_info> devices) {
  m_used = std::move(devices);
}
}  // namespace nvbench
