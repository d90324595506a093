#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <optional>

/// Persisting lines survive the eviction that makes a sample cold, so one state's settings would
/// speed up, or crowd out, the states after it.
namespace photofinish::device {
/// At its end, frees the current device's persisting lines and puts its set-aside size back.
class persisting_l2_scope {
 public:
  persisting_l2_scope();
  persisting_l2_scope(const persisting_l2_scope&) = delete;
  persisting_l2_scope& operator=(const persisting_l2_scope&) = delete;
  ~persisting_l2_scope();

 private:
  int m_device;
  std::optional<std::size_t> m_set_aside;  // none on a GPU without the feature
};

/// Takes the access-policy window off a stream, and returns it if there was one.
std::optional<cudaAccessPolicyWindow> remove_access_window(cudaStream_t stream) noexcept;

/// Unless the stream has been given another since.
void restore_access_window(cudaStream_t stream, const cudaAccessPolicyWindow& window);
}  // namespace photofinish::device
