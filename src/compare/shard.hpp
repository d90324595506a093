#pragma once

#include "results/run.hpp"

#include <cstddef>
#include <string>
#include <vector>

/// One race, split so that several GPUs or CI jobs each take a part of its states.
namespace photofinish::compare {
struct shard {
  static constexpr std::size_t most = 1000;

  std::size_t index = 1;  // from 1
  std::size_t count = 1;

  bool is_valid() const { return index >= 1 && index <= count && count <= most; }
  /// Whether it races the state that has this place in the `roster`'s order.
  bool takes(std::size_t rank) const;
};

/// "2/4"
std::string describe(const shard& part);

/// What a shard's report says of itself.
std::string note_on(const shard& part);

struct listed_state {
  std::string suite;
  results::state_id id;
  bool on_both_sides = true;
  double threshold = 0;
};

/// The states of a whole race, in an order that does not depend on how they were listed.
struct roster {
  explicit roster(const std::vector<listed_state>& states);

  std::vector<std::size_t> ranks;  // one for each state, as listed
  std::string states_digest;
  std::string thresholds_digest;
};

/// What a comparison keeps of its shard, so that `merge` can tell whether it belongs.
struct shard_description {
  shard part;
  /// Of the whole race. The digests are empty if it ended before its states were listed.
  std::size_t race_states = 0;
  std::string states_digest;
  std::string thresholds_digest;
  std::string programs_digest;         // only where no commits identify the sides
  std::vector<std::size_t> positions;  // of its states, in an unsharded report
};
}  // namespace photofinish::compare
