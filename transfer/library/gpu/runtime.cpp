#include "runtime.hpp"

#include "transfer/library/backends.hpp"

namespace photofinish::transfer::gpu {
void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::string("CUDA failed while ") + doing + ": " +
                           cudaGetErrorString(error));
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "looking for a GPU");
  return device;
}

stream make_stream(urgency level) {
  cudaStream_t made = nullptr;
  // Lower numbers go first, and CUDA clamps them to the device's range.
  check(cudaStreamCreateWithPriority(&made, cudaStreamNonBlocking, -static_cast<int>(level)),
        "creating a stream");
  return {made, cudaStreamDestroy};
}

event make_event() {
  cudaEvent_t made = nullptr;
  check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "creating an event");
  return {made, cudaEventDestroy};
}

pinned_memory allocate_pinned(std::size_t bytes) {
  void* made = nullptr;
  check(cudaMallocHost(&made, bytes), "allocating pinned memory");
  return {made, cudaFreeHost};
}

void* allocate_on_device(std::size_t bytes) {
  void* made = nullptr;
  check(cudaMalloc(&made, bytes), ("allocating " + std::to_string(bytes) + " bytes").c_str());
  return made;
}

std::string why_absent() { return ""; }

std::pmr::memory_resource& plain_memory() {
  static device_memory memory;
  return memory;
}
}  // namespace photofinish::transfer::gpu
