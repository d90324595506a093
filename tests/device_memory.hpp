#pragma once
#include <photofinish/device_buffer.hpp>

#include <cstddef>
#include <memory>
#include <vector>

using photofinish::throw_if_failed;

/// Uninitialised items in an allocation of exactly their size, so that memcheck sees a read of one
/// byte too many. Writes have ended when they return, whichever stream reads them next.
template <typename T>
class device_memory {
 public:
  explicit device_memory(std::size_t count) : m_count(count) {
    void* data = nullptr;
    if (count > 0) throw_if_failed(cudaMalloc(&data, count * sizeof(T)));
    m_data.reset(static_cast<T*>(data));
  }

  /// Null if there are no items.
  T* data() const { return m_data.get(); }
  std::size_t size() const { return m_count; }

  void fill(unsigned char byte) const {
    throw_if_failed(cudaMemset(data(), byte, m_count * sizeof(T)));
    throw_if_failed(cudaDeviceSynchronize());
  }

  void write(std::size_t first, const T* items, std::size_t count) const {
    if (count == 0) return;
    throw_if_failed(cudaMemcpy(static_cast<void*>(data() + first), static_cast<const void*>(items),
                               count * sizeof(T), cudaMemcpyHostToDevice));
    throw_if_failed(cudaDeviceSynchronize());
  }

 private:
  struct release {
    void operator()(T* data) const { cudaFree(static_cast<void*>(data)); }
  };
  std::unique_ptr<T, release> m_data;
  std::size_t m_count;
};

/// Waits for `stream` alone, so that work queued on another by mistake can show.
template <typename T>
std::vector<T> download(const T* items, std::size_t count, cudaStream_t stream) {
  std::vector<T> copy(count);
  if (count > 0) {
    throw_if_failed(
        cudaMemcpyAsync(copy.data(), items, count * sizeof(T), cudaMemcpyDeviceToHost, stream));
  }
  throw_if_failed(cudaStreamSynchronize(stream));
  return copy;
}

/// A stream that does not wait for the default one.
class own_stream {
 public:
  own_stream() { throw_if_failed(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking)); }
  own_stream(const own_stream&) = delete;
  own_stream& operator=(const own_stream&) = delete;
  ~own_stream() { cudaStreamDestroy(m_stream); }

  cudaStream_t get() const { return m_stream; }

 private:
  cudaStream_t m_stream = nullptr;
};
