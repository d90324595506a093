#pragma once
#include <cstddef>
#include <cstdint>

namespace photofinish::detail::sort {
/// Cuts arrays from the caller's scratch, which may have any alignment, or be null to be measured.
class scratch_cutter {
 public:
  explicit scratch_cutter(void* scratch) : m_first(static_cast<char*>(scratch)) {
    if (m_first != nullptr) m_first += (0 - reinterpret_cast<std::uintptr_t>(scratch)) % alignment;
  }

  template <typename T>
  T* take(std::int64_t count) {
    char* const taken = m_first == nullptr ? nullptr : m_first + m_bytes;
    m_bytes += (count * sizeof(T) + alignment - 1) / alignment * alignment;
    return reinterpret_cast<T*>(taken);
  }

  /// The third set of arrays, which a sort of several passes needs if it may not overwrite.
  template <typename Job>
  void take_spare(Job& job) {
    if (job.overwrites || job.order.passes() == 1) return;
    job.spare.keys = take<typename Job::key>(job.count);
    job.spare.values = take<typename Job::value>(Job::has_values ? job.count : 0);
  }

  std::size_t taken_bytes() const { return m_bytes; }
  std::size_t needed_bytes() const { return m_bytes + alignment; }

 private:
  static constexpr std::size_t alignment = 128;
  char* m_first;
  std::size_t m_bytes = 0;
};
}  // namespace photofinish::detail::sort
