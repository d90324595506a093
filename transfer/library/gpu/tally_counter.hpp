#pragma once

#include "frame_kernels.hpp"
#include "runtime.hpp"
#include "transfer/library/block.hpp"

#include <span>

namespace photofinish::transfer::gpu {
/// Tallies on the device, and the way to read them.
class tally_counter {
 public:
  explicit tally_counter(std::pmr::memory_resource& memory, std::size_t count = 1)
      : m_count(count), m_on_device(memory, count), m_on_host(allocate_pinned(bytes())) {}

  tally* get() const { return m_on_device.data(); }

  void queue_reset(cudaStream_t on) const {
    check(cudaMemsetAsync(get(), 0, bytes(), on), "clearing counters");
  }

  /// Waits for the stream. They last until the next call.
  std::span<const tally> read(cudaStream_t on, const char* doing) const {
    check(cudaMemcpyAsync(m_on_host.get(), get(), bytes(), cudaMemcpyDefault, on), doing);
    check(cudaStreamSynchronize(on), doing);
    return {static_cast<const tally*>(m_on_host.get()), m_count};
  }

 private:
  std::size_t bytes() const { return m_count * sizeof(tally); }

  std::size_t m_count;
  block<tally> m_on_device;
  pinned_memory m_on_host;
};
}  // namespace photofinish::transfer::gpu
