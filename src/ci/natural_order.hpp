#pragma once

#include <cstring>
#include <string>

namespace photofinish::ci {
/// GCC9 comes before GCC10, and 12.9 before 12.10.
inline bool in_natural_order(const std::string& first, const std::string& second) {
  return ::strverscmp(first.c_str(), second.c_str()) < 0;
}
}  // namespace photofinish::ci
