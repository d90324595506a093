#pragma once

#include <nvbench/device_info.cuh>

#include <string>
#include <vector>

namespace nvbench {
/// The visible CUDA devices. With no driver or no GPU there are none.
struct device_manager {
  static device_manager& get();

  int get_number_of_devices() const { return static_cast<int>(m_devices.size()); }
  const std::vector<device_info>& get_devices() const { return m_devices; }
  /// @throws std::runtime_error if there is no such device.
  const device_info& get_device(int id) const;

  /// Those that the selected benchmarks run on.
  int get_number_of_used_devices() const { return static_cast<int>(m_used.size()); }
  const std::vector<device_info>& get_used_devices() const { return m_used; }
  void set_used_devices(std::vector<device_info> devices);

  /// CUDA's reason when there are no devices.
  const std::string& get_absence_reason() const { return m_absence_reason; }

 private:
  device_manager();

  std::vector<device_info> m_devices;
  std::vector<device_info> m_used;
  std::string m_absence_reason;
};
}  // namespace nvbench
