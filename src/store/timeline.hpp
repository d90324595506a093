#pragma once

#include "store/records.hpp"

#include <map>

namespace photofinish::store {
/// Something that was raced: a commit, one with edits, a pull request, or a built program.
struct revision {
  compare::side_description side;
  std::uint64_t pull_request = 0;
  std::string first_raced_at;
  /// The latest earlier revision that it builds on.
  std::optional<std::size_t> previous;

  bool is_commit() const {
    return !side.sha.empty() && side.uncommitted_hash.empty() && pull_request == 0;
  }
};

struct timeline {
  struct placed_race {
    per_side<std::size_t> revision;
    std::size_t order = 0;  // by date
    store::platform platform;
  };

  /// In commit order as far as the repository in the current folder knows it, else by date.
  std::vector<revision> revisions;
  std::map<row_id, placed_race> races;
};

/// `races` come oldest first.
timeline timeline_of(const std::vector<race_record>& races);

/// Of the commits that were a race's target, the latest in HEAD's history. Empty if there is none.
/// @throws bad_input outside a repository.
std::string last_raced_commit(const std::vector<race_record>& races);
}  // namespace photofinish::store
