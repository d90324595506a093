#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace photofinish::device {
/// An optional way to measure cannot be had here. The message says why; nothing is broken.
struct unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// "cudaErrorIllegalAddress: an illegal memory access was encountered"
std::string describe(cudaError_t error);
std::string describe(CUresult error);

/// On failure, clears the last error and throws std::runtime_error. `doing` completes "while ...".
void check(cudaError_t error, const char* doing);

template <typename Handle, cudaError_t (*Release)(Handle)>
struct releaser {
  void operator()(Handle handle) const { Release(handle); }
};

template <typename Handle, cudaError_t (*Release)(Handle)>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser<Handle, Release>>;

using device_memory = owned<void*, cudaFree>;
using mapped_memory = owned<void*, cudaFreeHost>;
using event = owned<cudaEvent_t, cudaEventDestroy>;

device_memory allocate(std::size_t bytes);
mapped_memory allocate_mapped(std::size_t bytes);
event create_event();

/// Both must have happened.
double seconds_between(cudaEvent_t start, cudaEvent_t stop);

/// Whether anything in this process has started CUDA. Asking does not start it.
bool driver_is_started();

/// After some errors, such as an illegal access, only a new process can use CUDA again.
bool is_beyond_repair();

/// Has the event wait for what is queued on every stream. False if the driver is too old for that.
bool record_on_all_streams(cudaEvent_t marker);

/// Its spills and stack, for a function that was launched on the current device.
std::optional<std::uint32_t> local_bytes_per_thread(CUfunction launched);

/// Tells a profiler that was started paused to record, or to pause again.
void switch_profiler(bool on);

/// Unlike its handle, this changes when the device is reset.
unsigned long long current_context_id();
CUcontext current_context();
int current_device();
int attribute(cudaDeviceAttr which, int device);

/// "0000:3B:00.0", by which NVML finds it.
std::string pci_address(int device);

/// Makes a device current for its own lifetime.
class scoped_device {
 public:
  explicit scoped_device(int device);
  scoped_device(const scoped_device&) = delete;
  scoped_device& operator=(const scoped_device&) = delete;
  ~scoped_device();

 private:
  int m_previous;
};
}  // namespace photofinish::device
