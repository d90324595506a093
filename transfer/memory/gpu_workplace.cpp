#include "device/cupti.hpp"
#include "device/runtime.hpp"
#include "support/progress.hpp"
#include "transfer/library/backends.hpp"
#include "transfer/library/gpu/tally_counter.hpp"
#include "transfer/memory/gpu_allocators.hpp"

#include <cstdlib>

namespace photofinish::transfer {
namespace {
std::unique_ptr<device::memory_trace> start_cupti() {
  try {
    return device::trace_memory();
  } catch (const device::unavailable& error) {
    progress::warn(std::string("the memory trace lacks CUPTI's column: ") + error.what());
    return nullptr;
  }
}

class on_gpu final : public workplace {
 public:
  explicit on_gpu(const gpu_request& request)
      : m_cupti(request.traces_with_cupti ? start_cupti() : nullptr),
        m_memory(make_gpu_allocator(request.allocator, request.ranks_on_gpu)) {}

 private:
  processor on() const override { return processor::gpu; }
  std::pmr::memory_resource& memory() override { return *m_memory; }

  void copy(std::span<const copy_order> orders) override {
    for (const auto& [to, from, bytes] : orders) {
      gpu::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, m_stream.get()), "copying");
    }
    gpu::check(cudaStreamSynchronize(m_stream.get()), "copying");
  }

  void fill(void* data, std::size_t bytes, int value) override {
    gpu::check(cudaMemsetAsync(data, value, bytes, m_stream.get()), "clearing a buffer");
    gpu::check(cudaStreamSynchronize(m_stream.get()), "clearing a buffer");
  }

  std::uint64_t checksum(const void* data, std::size_t bytes) override {
    m_totals.queue_reset(m_stream.get());
    gpu::queue_checksum(data, bytes, m_totals.get(), m_stream.get());
    return m_totals.read(m_stream.get(), "verifying").front().checksum;
  }

  std::optional<gpu_usage> usage() override {
    const auto state = gpu_memory_now();
    gpu_usage found{.used_bytes = state.total - state.free};
    if (m_cupti) found.cupti_peak_bytes = m_cupti->peak_bytes();
    return found;
  }

  std::unique_ptr<device::memory_trace> m_cupti;
  std::unique_ptr<std::pmr::memory_resource> m_memory;
  gpu::stream m_stream = gpu::make_stream(gpu::urgency::framing);
  gpu::tally_counter m_totals{gpu::plain_memory()};
};
}  // namespace

gpu_choice choose_gpu(int local_rank) {
  // With the default of 8 queues, the lanes' streams would wait for one another.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  int count = 0;
  if (const auto error = cudaGetDeviceCount(&count); error != cudaSuccess || count == 0) {
    const bool has_no_driver = error == cudaErrorInsufficientDriver;
    return {.why_none = has_no_driver ? "there is no NVIDIA driver for this CUDA"
                                      : cudaGetErrorString(error)};
  }
  const int index = local_rank % count;
  gpu::check(cudaSetDevice(index), "starting the GPU");
  // The lanes may outnumber the cores.
  gpu::check(cudaSetDeviceFlags(cudaDeviceScheduleYield), "starting the GPU");
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, index), "describing the GPU");
  return {.gpu = gpu_facts{.name = properties.name,
                           .index = index,
                           .pci_address = device::pci_address(index),
                           .memory_bytes = properties.totalGlobalMem}};
}

std::unique_ptr<workplace> gpu_workplace(const gpu_request& request) {
  return std::make_unique<on_gpu>(request);
}
}  // namespace photofinish::transfer
