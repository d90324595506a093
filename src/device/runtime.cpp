#include "device/runtime.hpp"

#include "support/format.hpp"

#include <dlfcn.h>

#include <array>

namespace photofinish::device {
namespace {
/// Null unless the driver is loaded and has it. Linking the driver would tie us to GPU machines.
template <typename... Arguments>
auto driver_function(const char* name) -> CUresult (*)(Arguments...) {
  void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == nullptr) return nullptr;
  void* const address = ::dlsym(driver, name);
  ::dlclose(driver);
  return reinterpret_cast<CUresult (*)(Arguments...)>(address);
}
}  // namespace

std::string describe(CUresult error) {
  const auto text_from = [&](const char* function) -> std::string {
    const char* text = nullptr;
    if (const auto get = driver_function<CUresult, const char**>(function)) get(error, &text);
    return text == nullptr ? "" : text;
  };
  const auto name = text_from("cuGetErrorName");
  if (name.empty()) return formatted("CUDA driver error {}", static_cast<int>(error));
  return name + ": " + text_from("cuGetErrorString");
}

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

double seconds_between(cudaEvent_t start, cudaEvent_t stop) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop), "reading the events");
  return static_cast<double>(milliseconds) / 1e3;
}

bool driver_is_started() {
  // Until cuInit, every driver call fails.
  const auto count_devices = driver_function<int*>("cuDeviceGetCount");
  int count = 0;
  return count_devices != nullptr && count_devices(&count) == CUDA_SUCCESS;
}

bool is_beyond_repair() {
  if (current_context() == nullptr) return false;
  // Such errors stick: every later call returns them. This one does not wait for the GPU.
  const cudaError_t error = cudaStreamQuery(cudaStreamLegacy);
  cudaGetLastError();
  return error != cudaSuccess && error != cudaErrorNotReady;
}

bool record_on_all_streams(cudaEvent_t marker) {
  static const auto record = driver_function<CUcontext, CUevent>("cuCtxRecordEvent");
  return record != nullptr && record(current_context(), marker) == CUDA_SUCCESS;
}

std::optional<std::uint32_t> local_bytes_per_thread(CUfunction launched) {
  static const auto of_function =
      driver_function<int*, CUfunction_attribute, CUfunction>("cuFuncGetAttribute");
  // A launch also takes a CUkernel in a function's place, as newer runtimes give it.
  static const auto of_kernel =
      driver_function<int*, CUfunction_attribute, void*, CUdevice>("cuKernelGetAttribute");
  constexpr auto wanted = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
  int bytes = 0;
  const bool is_known =
      (of_function != nullptr && of_function(&bytes, wanted, launched) == CUDA_SUCCESS) ||
      (of_kernel != nullptr &&
       of_kernel(&bytes, wanted, launched, current_device()) == CUDA_SUCCESS);
  return is_known ? std::optional(static_cast<std::uint32_t>(bytes)) : std::nullopt;
}

void switch_profiler(bool on) {
  if (const auto set = driver_function<>(on ? "cuProfilerStart" : "cuProfilerStop")) set();
}

unsigned long long current_context_id() {
  static const auto get = driver_function<CUcontext, unsigned long long*>("cuCtxGetId");
  unsigned long long id = 0;
  if (get != nullptr) get(nullptr, &id);
  return id;
}

CUcontext current_context() {
  CUcontext context = nullptr;
  if (const auto get = driver_function<CUcontext*>("cuCtxGetCurrent")) get(&context);
  return context;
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

std::string pci_address(int device) {
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), device),
        "finding a device's address");
  return address.data();
}

scoped_device::scoped_device(int device) : m_previous(current_device()) {
  check(cudaSetDevice(device), "selecting a device");
}

scoped_device::~scoped_device() { cudaSetDevice(m_previous); }
}  // namespace photofinish::device
