#pragma once

#include "repo/repository.hpp"
#include "support/descriptor.hpp"

namespace photofinish::workspace {
/// One repository's folder in the cache, locked for as long as this object lives.
class cache {
 public:
  /// Waits for any other race in that repository to end.
  explicit cache(const repo::repository& user);

  const fs::path& folder() const { return m_folder; }
  // The two names are of one length, since a path's length shifts a program's memory layout.
  fs::path base_folder() const { return m_folder / "base"; }
  fs::path target_folder() const { return m_folder / "head"; }

 private:
  fs::path m_folder;
  descriptor m_lock;
};
}  // namespace photofinish::workspace
