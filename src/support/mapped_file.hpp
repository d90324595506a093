#pragma once

#include "support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <string_view>

namespace photofinish {
/// A file's bytes, which are read only as they are looked at.
class mapped_file {
 public:
  /// It has no bytes unless it is a regular file that can be read.
  explicit mapped_file(const fs::path& path) {
    std::error_code not_regular;
    const auto size = fs::file_size(path, not_regular);
    if (not_regular) return;
    const descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    void* const start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (start == MAP_FAILED) return;
    m_start = start;
    m_size = size;
  }
  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;
  ~mapped_file() {
    if (m_start != nullptr) ::munmap(m_start, m_size);
  }

  std::string_view bytes() const { return {static_cast<const char*>(m_start), m_size}; }

 private:
  void* m_start = nullptr;
  std::size_t m_size = 0;
};
}  // namespace photofinish
