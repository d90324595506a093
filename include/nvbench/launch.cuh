#pragma once

#include <nvbench/cuda_stream.cuh>

namespace nvbench {
/// A launcher's first argument: it holds the stream that is being timed.
struct launch {
  explicit launch(const cuda_stream& stream) : m_stream(&stream) {}
  launch(const launch&) = delete;
  launch& operator=(const launch&) = delete;

  const cuda_stream& get_stream() const { return *m_stream; }

 private:
  const cuda_stream* m_stream;
};
}  // namespace nvbench
