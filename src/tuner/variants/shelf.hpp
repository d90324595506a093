#pragma once

#include "workspace/cache.hpp"

#include <map>
#include <memory>

namespace photofinish::tuner {
/// A folder on the shelf, which stays there for as long as someone holds it.
using held_folder = std::shared_ptr<const fs::path>;

/// The folders of source trees and of builds, in the repository's cache and within its cap.
class shelf {
 public:
  shelf(const workspace::cache& cache, fs::path folder);

  /// The folder of that name, which now counts as the latest used.
  held_folder take(const std::string& name);

  /// Counts a folder that has been filled, and removes the least recently used beyond the cap.
  void weigh(const fs::path& filled);

 private:
  fs::path m_folder;
  std::uint64_t m_cap;
  std::uint64_t m_bytes;  // of the whole cache
  std::map<fs::path, std::weak_ptr<const fs::path>> m_held;
};

/// The file that says that a folder's content is whole.
inline fs::path seal_of(const fs::path& folder) { return folder / "finished"; }
}  // namespace photofinish::tuner
