#pragma once

#include "support/error.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace photofinish {
/// Owns a file descriptor.
class descriptor {
 public:
  descriptor() = default;
  explicit descriptor(int number) : m_number(number) {}
  descriptor(descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
  descriptor& operator=(descriptor other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
  }
  ~descriptor() {
    if (m_number >= 0) ::close(m_number);
  }

  int get() const { return m_number; }

 private:
  int m_number = -1;
};

inline std::pair<descriptor, descriptor> connected_sockets() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot create a socket pair");
  }
  return {descriptor(ends[0]), descriptor(ends[1])};
}
}  // namespace photofinish
