#pragma once
#include <cstddef>

namespace photofinish::tuning {
/// One line of a tuning header.
template <typename Policy>
struct entry {
  int sm;          // 90 means 9.0
  int item_bytes;  // 1, 2, 4, 8 or 16; 0 in a fallback for any size
  Policy policy;
};

/// The `item_bytes` under which a type of that size is tuned.
constexpr int size_class(std::size_t bytes) {
  int rounded = 1;
  while (rounded < 16 && static_cast<std::size_t>(rounded) < bytes) rounded *= 2;
  return rounded;
}

/// Any entry but the fallback serves only its own architecture and size, so that adding one changes
/// no other machine code.
template <typename Policy, std::size_t Count>
constexpr Policy policy_in(const entry<Policy> (&entries)[Count], int sm, int item_bytes,
                           std::size_t fallback = 0) {
  for (const auto& one : entries) {
    if (one.sm == sm && one.item_bytes == item_bytes) return one.policy;
  }
  return entries[fallback].policy;
}
}  // namespace photofinish::tuning
