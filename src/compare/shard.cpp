#include "compare/shard.hpp"

#include "support/digest.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::compare {
namespace {
/// Those that only one side has sort last, so that the ones that take time are spread evenly too.
std::string sorting_key(const listed_state& state) {
  std::string key = state.on_both_sides ? "0" : "1";
  const auto add = [&](const std::string& part) { (key += part) += '\0'; };
  add(state.suite);
  add(state.id.benchmark);
  for (const auto& axis : matching_key(state.id).axes) {
    add(axis.name);
    add(axis.value);
  }
  add(state.id.device ? std::to_string(*state.id.device) : "");
  return key;
}
}  // namespace

// Each deal starts one shard further on. Otherwise an axis with as many values as there are shards
// would give one of them all of its largest value.
bool shard::takes(std::size_t rank) const { return (rank + rank / count) % count == index - 1; }

std::string describe(const shard& part) { return formatted("{}/{}", part.index, part.count); }

std::string note_on(const shard& part) {
  return formatted("This is shard {}, one part of a race. `photofinish merge` gives the whole.",
                   describe(part));
}

roster::roster(const std::vector<listed_state>& states) : ranks(states.size()) {
  std::vector<std::pair<std::string, std::size_t>> sorted;
  sorted.reserve(states.size());
  for (const auto& state : states) sorted.emplace_back(sorting_key(state), sorted.size());
  std::ranges::sort(sorted);

  digest identities;
  digest thresholds;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const auto& [key, position] = sorted[rank];
    ranks[position] = rank;
    identities.add(key);
    thresholds.add(formatted("{:.6g}", states[position].threshold));
  }
  states_digest = identities.text();
  thresholds_digest = thresholds.text();
}
}  // namespace photofinish::compare
