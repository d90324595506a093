#pragma once

#include "ab/reach.hpp"

namespace photofinish::ab {
/// A suite that CMake can tell about.
struct candidate {
  std::string name;
  std::vector<std::string> sources;  // its own
  std::vector<reach> reached;        // by each changed file
};

struct ranking {
  struct pick {
    std::string name;
    std::string reason;  // completes "It is raced because"
  };
  std::vector<pick> picks;               // the likeliest first
  std::vector<std::string> unreached;    // suites
  std::vector<std::string> unlike;       // suites that are reached, but left out
  std::vector<std::string> stray_files;  // changed code that is like none of the suites it reaches
};

/// Up to this many suites are all raced if the change reaches them. More are narrowed by likeness.
inline constexpr std::size_t few_suites = 8;

ranking rank(const std::vector<candidate>& suites, const std::vector<std::string>& changed);
}  // namespace photofinish::ab
