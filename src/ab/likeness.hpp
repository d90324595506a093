#pragma once

#include <map>
#include <string>
#include <vector>

namespace photofinish::ab {
/// How much a file's path resembles each suite: `src/strings/find.cu` is like a suite named
/// STRINGS_NVBENCH, or one built from `benchmarks/string/find.cpp`.
class likeness {
 public:
  struct measure {
    double score = 0;
    /// They share a word of the suite's name or folders, or a whole file name. A word within a
    /// file's name is often chance.
    bool is_telling = false;
  };

  /// Suites are numbered as they are added.
  void add_suite(const std::string& name, const std::vector<std::string>& sources);

  /// For each suite. The fewer suites have a word, the more it counts.
  std::vector<measure> to(const std::string& path) const;

 private:
  /// By word, the suites that have it, and whether it is telling in each.
  std::map<std::string, std::map<std::size_t, bool>> m_suites_with;
  std::size_t m_suite_count = 0;
};
}  // namespace photofinish::ab
