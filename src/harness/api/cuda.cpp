#include <nvbench/cuda_call.cuh>
#include <nvbench/cuda_stream.cuh>
#include <nvbench/cuda_timer.cuh>

#include "device/runtime.hpp"
#include "support/format.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace nvbench {
namespace device = photofinish::device;

namespace {
std::string describe_call(auto error, const char* call, const char* file, int line) {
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

void detail::check_driver_call(CUresult result, const char* call, const char* file, int line) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(describe_call(result, call, file, line));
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

cuda_timer::cuda_timer() {
  auto start = device::create_event();
  m_stop = device::create_event().release();
  m_start = start.release();
}

cuda_timer::cuda_timer(cuda_timer&& other) noexcept { *this = std::move(other); }

cuda_timer& cuda_timer::operator=(cuda_timer&& other) noexcept {
  std::swap(m_start, other.m_start);
  std::swap(m_stop, other.m_stop);
  return *this;
}

cuda_timer::~cuda_timer() {
  if (m_start == nullptr) return;
  cudaEventDestroy(m_start);
  cudaEventDestroy(m_stop);
}

void cuda_timer::start(cudaStream_t stream) {
  device::check(cudaEventRecord(m_start, stream), "starting a timer");
}

void cuda_timer::stop(cudaStream_t stream) {
  device::check(cudaEventRecord(m_stop, stream), "stopping a timer");
}

bool cuda_timer::ready() const {
  const cudaError_t status = cudaEventQuery(m_stop);
  if (status != cudaErrorNotReady) device::check(status, "asking a timer");
  return status == cudaSuccess;
}

float64_t cuda_timer::get_duration() const {
  device::check(cudaEventSynchronize(m_stop), "waiting for a timer");
  return device::seconds_between(m_start, m_stop);
}
}  // namespace nvbench
