#pragma once

#include "support/files.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace photofinish::workspace {
/// One repository's folder in the cache, whoever is using it.
struct cache_entry {
  fs::path folder;

  /// The least recently used first. `root` may hold anything else besides, which is not listed.
  static std::vector<cache_entry> all_in(const fs::path& root);

  /// Whether it has the name, the lock and the .gitignore that every release gives its folders.
  bool is_ours() const;

  /// Creates the folder if need be. Nothing if another holds the lock.
  std::optional<descriptor> try_to_lock() const;
  void mark_as_used() const;

  /// On disk, in bytes. Links are not followed.
  std::uint64_t size() const;

  /// False if a race holds it.
  bool remove_unless_in_use() const;
};
}  // namespace photofinish::workspace
