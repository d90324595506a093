#pragma once

namespace photofinish {
/// Two arrays of the same size, of which one holds the items. `cub::DoubleBuffer` serves as well.
template <typename T>
struct DoubleBuffer {
  DoubleBuffer() = default;
  DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}

  T* Current() const { return d_buffers[selector]; }
  T* Alternate() const { return d_buffers[selector ^ 1]; }

  T* d_buffers[2] = {nullptr, nullptr};
  int selector = 0;
};
}  // namespace photofinish
