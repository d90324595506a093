#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string_view>

namespace nvbench {
/// A CUDA device by its id. Constructing one makes no CUDA call. Sizes are bytes, rates are Hz.
struct device_info {
  struct memory_info {
    std::size_t bytes_free;
    std::size_t bytes_total;
  };

  enum class clock_rate { none, base, maximum };

  explicit device_info(int id) : m_id(id) {}

  int get_id() const { return m_id; }
  bool is_active() const;
  void set_active() const;
  const cudaDeviceProp& get_cuda_device_prop() const;
  memory_info get_global_memory_usage() const;

  std::string_view get_name() const { return get_cuda_device_prop().name; }
  /// 900 for compute capability 9.0.
  int get_sm_version() const;
  /// On the same scale, for the harness's own kernels; -1 if none can run here.
  int get_ptx_version() const;
  std::size_t get_sm_default_clock_rate() const;
  int get_number_of_sms() const { return get_cuda_device_prop().multiProcessorCount; }
  int get_max_blocks_per_sm() const { return get_cuda_device_prop().maxBlocksPerMultiProcessor; }
  int get_max_threads_per_sm() const { return get_cuda_device_prop().maxThreadsPerMultiProcessor; }
  int get_max_threads_per_block() const { return get_cuda_device_prop().maxThreadsPerBlock; }
  int get_registers_per_sm() const { return get_cuda_device_prop().regsPerMultiprocessor; }
  int get_registers_per_block() const { return get_cuda_device_prop().regsPerBlock; }
  std::size_t get_global_memory_size() const { return get_cuda_device_prop().totalGlobalMem; }
  std::size_t get_global_memory_bus_peak_clock_rate() const;
  /// In bits.
  int get_global_memory_bus_width() const { return get_cuda_device_prop().memoryBusWidth; }
  /// In bytes per second.
  std::size_t get_global_memory_bus_bandwidth() const;
  std::size_t get_l2_cache_size() const;
  std::size_t get_shared_memory_per_sm() const {
    return get_cuda_device_prop().sharedMemPerMultiprocessor;
  }
  std::size_t get_shared_memory_per_block() const {
    return get_cuda_device_prop().sharedMemPerBlock;
  }
  bool get_ecc_state() const { return get_cuda_device_prop().ECCEnabled != 0; }

  /// Whether hardware counters can be read on a device of this generation.
  bool is_cupti_supported() const { return get_sm_version() >= 700; }

  /// These go through NVML, need root, and outlive the process. `clock_rate::none` unlocks.
  /// @throws std::runtime_error naming the cause.
  void set_persistence_mode(bool enabled) const;
  void lock_gpu_clocks(clock_rate rate) const;

  bool operator==(const device_info& other) const { return m_id == other.m_id; }
  bool operator!=(const device_info& other) const { return m_id != other.m_id; }
  bool operator<(const device_info& other) const { return m_id < other.m_id; }

 private:
  int m_id;
};
}  // namespace nvbench
