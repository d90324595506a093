#include "device/runtime.hpp"

#include "support/format.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace photofinish::device {
std::string describe(cudaError_t error) {
  return formatted("{}: {}", cudaGetErrorName(error), cudaGetErrorString(error));
}

void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(formatted("{} (while {})", describe(error), doing));
}

device_memory allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating the harness's device memory");
  return device_memory(memory);
}

mapped_memory allocate_mapped(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "allocating mapped memory");
  return mapped_memory(memory);
}

event create_event() {
  cudaEvent_t created = nullptr;
  check(cudaEventCreate(&created), "creating an event");
  return event(created);
}

bool driver_is_started() {
  void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == nullptr) return false;
  // Until cuInit, every driver call fails.
  const auto count_devices = reinterpret_cast<int (*)(int*)>(::dlsym(driver, "cuDeviceGetCount"));
  int count = 0;
  const bool started = count_devices != nullptr && count_devices(&count) == 0;
  ::dlclose(driver);
  return started;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current device");
  return device;
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "reading a device attribute");
  return value;
}

scoped_device::scoped_device(int device) : m_previous(current_device()) {
  check(cudaSetDevice(device), "selecting a device");
}

scoped_device::~scoped_device() { cudaSetDevice(m_previous); }
}  // namespace photofinish::device
