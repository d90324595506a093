#pragma once

#include <nvbench/cuda_call.cuh>

#include <cstddef>
#include <vector>

namespace example {
template <typename T>
class device_array {
 public:
  explicit device_array(std::size_t count) {
    NVBENCH_CUDA_CALL(cudaMalloc(reinterpret_cast<void**>(&m_data), count * sizeof(T)));
  }
  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  ~device_array() { cudaFree(m_data); }

  T* data() const { return m_data; }

  std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    NVBENCH_CUDA_CALL(
        cudaMemcpy(values.data(), m_data + first, count * sizeof(T), cudaMemcpyDefault));
    return values;
  }

 private:
  T* m_data = nullptr;
};
}  // namespace example
