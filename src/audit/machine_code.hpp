#pragma once

#include "support/files.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace photofinish::audit {
/// Texts that stand for each other in the two builds, such as the paths of their sources.
using counterparts = std::vector<std::pair<std::string, std::string>>;

/// Tells whether two ELF files would do the same: whether their code, data, relocations, exports
/// and device code agree, but for build ids, search paths, debug information, the builds' own
/// paths and the names that nvcc derives from those. When in doubt, they differ.
class code_comparer {
 public:
  /// Paths of unequal length move the data after them, so only the others are overlooked.
  explicit code_comparer(counterparts paths);

  /// Reads each pair only once.
  bool same(const fs::path& first, const fs::path& second);

 private:
  counterparts m_paths;
  std::map<std::pair<fs::path, fs::path>, bool> m_answers;
};
}  // namespace photofinish::audit
