#pragma once

#include "support/files.hpp"

namespace photofinish::workspace {
/// Where a side is built, and so what we may do there.
struct build_place {
  enum class kind {
    cached,    // in the cache
    lent,      // elsewhere, in a folder that holds nothing but our build
    users,     // the user's build of their own working tree, of which nothing is removed
    prebuilt,  // only read
  };
  kind is = kind::cached;
  /// Absolute. But that of `cached` is from the side's source, and empty for one beside it.
  fs::path folder;

  /// `lent` if the folder is absent, empty or was lent before; else `prebuilt`.
  static build_place lent_or_prebuilt(const fs::path& folder);

  /// Creates a lent folder and marks it as ours. False unless `side` was the last to build there.
  bool claim_for(const fs::path& side) const;
  void empty_lent_folder() const;
};
}  // namespace photofinish::workspace
