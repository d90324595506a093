#pragma once

#include <string>

namespace photofinish::device {
/// An NVTX range in the domain "photofinish", which shows on a profiler's timeline.
class named_range {
 public:
  explicit named_range(const std::string& name);
  named_range(const named_range&) = delete;
  named_range& operator=(const named_range&) = delete;
  ~named_range();
};
}  // namespace photofinish::device
