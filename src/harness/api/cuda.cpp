#include <nvbench/cuda_call.cuh>
#include <nvbench/cuda_stream.cuh>

#include "device/runtime.hpp"
#include "support/format.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace nvbench {
namespace device = photofinish::device;

namespace {
std::string describe_call(cudaError_t error, const char* call, const char* file, int line) {
  return photofinish::formatted("{}:{}: {} in {}", file, line, device::describe(error), call);
}
}  // namespace

void detail::throw_cuda_error(cudaError_t error, const char* call, const char* file, int line) {
  cudaGetLastError();
  throw std::runtime_error(describe_call(error, call, file, line));
}

void detail::exit_on_cuda_error(cudaError_t error, const char* call, const char* file, int line) {
  std::fprintf(stderr, "%s\n", describe_call(error, call, file, line).c_str());
  std::exit(1);
}

cuda_stream::cuda_stream() : cuda_stream(std::nullopt) {}

cuda_stream::cuda_stream(std::optional<device_info> device) : m_owning(true) {
  const device::scoped_device scope(device ? device->get_id() : device::current_device());
  device::check(cudaStreamCreate(&m_stream), "creating a stream");
}

cuda_stream::cuda_stream(cuda_stream&& other) noexcept
    : m_stream(other.m_stream), m_owning(std::exchange(other.m_owning, false)) {}

cuda_stream& cuda_stream::operator=(cuda_stream&& other) noexcept {
  std::swap(m_stream, other.m_stream);
  std::swap(m_owning, other.m_owning);
  return *this;
}

cuda_stream::~cuda_stream() {
  if (m_owning) cudaStreamDestroy(m_stream);
}
}  // namespace nvbench
