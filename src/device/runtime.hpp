#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

namespace photofinish::device {
/// "cudaErrorIllegalAddress: an illegal memory access was encountered"
std::string describe(cudaError_t error);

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

/// Whether anything in this process has started CUDA. Asking does not start it.
bool driver_is_started();

int current_device();
int attribute(cudaDeviceAttr which, int device);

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
