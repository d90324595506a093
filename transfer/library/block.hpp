#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>

namespace photofinish::transfer {
inline constexpr std::size_t block_alignment = 256;

constexpr std::size_t rounded_up(std::size_t bytes, std::size_t step) {
  return (bytes + step - 1) / step * step;
}

/// Uninitialised items, which may be in a GPU's memory.
template <typename T = std::byte>
class block {
 public:
  block() = default;
  block(std::pmr::memory_resource& memory, std::size_t count) {
    const auto bytes = std::max<std::size_t>(count, 1) * sizeof(T);
    m_items = {static_cast<T*>(memory.allocate(bytes, block_alignment)), {&memory, bytes}};
  }

  T* data() const { return m_items.get(); }

 private:
  struct release {
    std::pmr::memory_resource* memory;
    std::size_t bytes;
    void operator()(T* items) const {
      memory->deallocate(static_cast<void*>(items), bytes, block_alignment);
    }
  };

  std::unique_ptr<T, release> m_items{nullptr, {}};
};

/// A resource whose memory only it can release.
class own_memory : public std::pmr::memory_resource {
  bool do_is_equal(const memory_resource& other) const noexcept final { return this == &other; }
};
}  // namespace photofinish::transfer
