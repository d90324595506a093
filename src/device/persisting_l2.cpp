#include "device/persisting_l2.hpp"

#include "device/runtime.hpp"

namespace photofinish::device {
namespace {
std::size_t set_aside_size() noexcept {
  std::size_t bytes = 0;
  cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize);
  return bytes;
}

cudaError_t set_window(cudaStream_t stream, const cudaAccessPolicyWindow& window) noexcept {
  const cudaStreamAttrValue value{.accessPolicyWindow = window};
  return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
}
}  // namespace

persisting_l2_scope::persisting_l2_scope() : m_device(current_device()) {
  if (attribute(cudaDevAttrMaxPersistingL2CacheSize, m_device) > 0) m_set_aside = set_aside_size();
  cudaGetLastError();
}

persisting_l2_scope::~persisting_l2_scope() {
  if (!m_set_aside) return;
  cudaSetDevice(m_device);
  cudaCtxResetPersistingL2Cache();
  if (set_aside_size() != *m_set_aside) {
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, *m_set_aside);
  }
  cudaGetLastError();
}

std::optional<cudaAccessPolicyWindow> remove_access_window(cudaStream_t stream) noexcept {
  cudaStreamAttrValue value{};
  if (cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value) !=
      cudaSuccess) {
    cudaGetLastError();
  }
  if (value.accessPolicyWindow.num_bytes == 0) return std::nullopt;
  set_window(stream, {});
  return value.accessPolicyWindow;
}

void restore_access_window(cudaStream_t stream, const cudaAccessPolicyWindow& window) {
  check(set_window(stream, remove_access_window(stream).value_or(window)),
        "restoring a stream's access-policy window");
}
}  // namespace photofinish::device
