#pragma once

#include "support/format.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace photofinish {
/// 64-bit FNV-1a. It is stored and compared across machines, which rules out std::hash. It tells
/// mistakes apart, not forgeries.
class digest {
 public:
  /// Where one part ends and the next begins matters too.
  void add(std::string_view part);
  std::string text() const { return formatted("{:016x}", m_value); }

 private:
  std::uint64_t m_value = 0xcbf29ce484222325;
};

inline void digest::add(std::string_view part) {
  constexpr std::uint64_t prime = 0x100000001b3;
  for (const unsigned char byte : part) m_value = (m_value ^ byte) * prime;
  m_value = (m_value ^ part.size()) * prime;
}
}  // namespace photofinish
