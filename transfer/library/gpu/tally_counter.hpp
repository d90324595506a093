#pragma once

#include "frame_kernels.hpp"
#include "runtime.hpp"
#include "transfer/library/block.hpp"

namespace photofinish::transfer::gpu {
/// A tally on the device, and the way to read it.
class tally_counter {
 public:
  explicit tally_counter(std::pmr::memory_resource& memory) : m_on_device(memory, 1) {}

  tally* get() const { return m_on_device.data(); }

  void queue_reset(cudaStream_t on) const {
    check(cudaMemsetAsync(get(), 0, sizeof(tally), on), "clearing counters");
  }

  /// Waits for the stream.
  tally read(cudaStream_t on, const char* doing) const {
    check(cudaMemcpyAsync(m_on_host.get(), get(), sizeof(tally), cudaMemcpyDefault, on), doing);
    check(cudaStreamSynchronize(on), doing);
    return *static_cast<const tally*>(m_on_host.get());
  }

 private:
  block<tally> m_on_device;
  pinned_memory m_on_host = allocate_pinned(sizeof(tally));
};
}  // namespace photofinish::transfer::gpu
