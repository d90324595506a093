#include "compare/shard_checks.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>

namespace photofinish::compare {
namespace {
std::string name_of(const comparison& one) {
  const auto name = "shard " + describe(shard_of(one).part);
  return one.folder.empty() ? name : formatted("{} ({})", name, one.folder);
}

std::string code_of(const side_description& side) {
  if (side.sha.empty()) return "a built program";
  return side.sha + (side.uncommitted_hash.empty() ? "" : " with edits " + side.uncommitted_hash);
}

std::string selection_of(const comparison& one) {
  std::vector<std::string> suites;
  suites.reserve(one.suites.size());
  for (const auto& suite : one.suites) {
    suites.push_back(suite.name + (suite.arguments.empty() ? "" : " ") +
                     shell_line(suite.arguments) + (suite.skimmed ? " (skimmed)" : ""));
  }
  std::ranges::sort(suites);
  return join(suites, ", ");
}

/// What all shards of a race have alike, by name. One that stopped early knows only the first few.
std::vector<std::pair<const char*, std::string>> traits_of(const comparison& one) {
  const auto& own = shard_of(one);
  std::vector<std::pair<const char*, std::string>> traits{
      {"number of shards", std::to_string(own.part.count)},
      {"base", code_of(one.sides.base)},
      {"target", code_of(one.sides.target)},
      {"pull request", one.pull_request ? one.pull_request->url : "none"},
      {"threshold", formatted("{:g}%", one.threshold * 100)},
      {"--accept", one.acceptance.patterns.empty() ? "none" : shell_line(one.acceptance.patterns)}};
  if (!has_listed_states(one)) return traits;
  traits.insert(
      traits.end(),
      {{"selection", selection_of(one)},
       {"list of states",
        formatted("{} with digest {}", counted(own.race_states, "state"), own.states_digest)},
       {"digest of the states' thresholds", own.thresholds_digest},
       {"digest of the programs", own.programs_digest}});
  return traits;
}

/// The race is taken to be the one that most of them are of.
void refuse_foreign(const std::vector<comparison>& shards) {
  std::vector<decltype(traits_of(shards.front()))> traits;
  std::ranges::transform(shards, std::back_inserter(traits), traits_of);
  for (std::size_t trait = 0;; ++trait) {
    std::vector<std::size_t> knowing;
    std::map<std::string, std::size_t> votes;
    const auto value = [&](std::size_t one) { return traits[one][trait].second; };
    for (std::size_t one = 0; one < shards.size(); ++one) {
      if (trait >= traits[one].size()) continue;
      knowing.push_back(one);
      ++votes[value(one)];
    }
    if (knowing.empty()) return;
    const auto usual = std::ranges::max(knowing, {}, [&](auto one) { return votes[value(one)]; });
    std::vector<std::string> problems;
    for (const auto one : knowing) {
      if (value(one) == value(usual)) continue;
      problems.push_back(printable(
          formatted("{} is of another race: its {} is {}, but that of {} is {}",
                    name_of(shards[one]), traits[one][trait].first, shortened(value(one), 200),
                    name_of(shards[usual]), shortened(value(usual), 200))));
    }
    if (!problems.empty()) throw bad_input(first_few(problems, most_named, "\n"));
  }
}

void require_each_once(const std::vector<comparison>& shards) {
  const auto count = shard_of(shards.front()).part.count;
  std::vector<std::vector<std::string>> folders(count + 1);
  for (const auto& one : shards) folders[shard_of(one).part.index].push_back(one.folder);
  std::vector<std::string> problems;
  for (std::size_t index = 1; index <= count; ++index) {
    const auto name = "shard " + describe(shard{.index = index, .count = count});
    if (folders[index].empty()) problems.push_back(name + " is missing");
    if (folders[index].size() < 2) continue;
    std::erase(folders[index], "");
    problems.push_back(name + " is repeated" + (folders[index].empty() ? "" : ": ") +
                       first_few(folders[index], most_named, ", "));
  }
  if (!problems.empty()) throw bad_input(first_few(problems, most_named, "\n"));
}

/// A file that was edited or cut could otherwise lose a regression.
void require_own_states(const comparison& one) {
  const auto& own = shard_of(one);
  const auto whole_deals = own.race_states / own.part.count;
  auto expected = whole_deals;
  for (auto rank = whole_deals * own.part.count; rank < own.race_states; ++rank) {
    expected += own.part.takes(rank) ? 1 : 0;
  }
  if (one.states.size() == expected && own.positions.size() == expected) return;
  throw bad_input(formatted("{} is damaged: it should have {}, each with a position", name_of(one),
                            counted(expected, "state")));
}
}  // namespace

const shard_description& shard_of(const comparison& one) {
  if (one.shard && one.shard->part.is_valid()) return *one.shard;
  throw bad_input(formatted("{} is not a shard; `photofinish ab --shard K/N` makes one",
                            one.folder.empty() ? "a comparison" : one.folder));
}

bool has_listed_states(const comparison& one) { return !shard_of(one).states_digest.empty(); }

void require_one_whole_race(const std::vector<comparison>& shards) {
  if (shards.empty()) throw bad_input("there are no shards to merge");
  refuse_foreign(shards);
  require_each_once(shards);
  std::ranges::for_each(shards, require_own_states);
}
}  // namespace photofinish::compare
