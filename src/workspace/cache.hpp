#pragma once

#include "repo/repository.hpp"
#include "support/descriptor.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace photofinish::workspace {
/// What flags say of the cache. What they leave open comes from the environment.
struct cache_settings {
  std::string place;
  std::optional<std::uint64_t> cap;  // in bytes, for all repositories together

  /// These throw bad_input.
  fs::path root() const;
  fs::path folder_of(const repo::repository& user) const;
  std::uint64_t cap_or_default() const;
};

/// Bytes, from "50G", "1.5 TiB", "800MB" or a plain number. The units are powers of 1024.
/// @throws bad_input
std::uint64_t parse_size(std::string_view text);

/// One repository's folder in the cache, locked for as long as this object lives.
class cache {
 public:
  /// Waits for any other race in that repository to end.
  /// @throws bad_input
  explicit cache(const repo::repository& user, const cache_settings& settings = {});

  const fs::path& folder() const { return m_folder; }
  // The two names are of one length, since a path's length shifts a program's memory layout.
  fs::path base_folder() const { return m_folder / "base"; }
  fs::path target_folder() const { return m_folder / "head"; }
  std::uint64_t cap() const { return m_cap; }

  /// Removes the folders of other repositories, the least recently used first, until all fit under
  /// the cap or only those in use are left. Returns the size of what is left.
  std::uint64_t make_room() const;

 private:
  fs::path m_folder;
  std::uint64_t m_cap;
  descriptor m_lock;
};
}  // namespace photofinish::workspace
