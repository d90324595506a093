#include "store/timeline.hpp"

#include "repo/repository.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <list>
#include <ranges>
#include <set>
#include <span>
#include <unordered_map>

namespace photofinish::store {
namespace {
using compare::side;
using keys = std::list<std::string>;

revision revision_of(const race_record& race, side one) {
  return {.side = race.sides[one],
          .pull_request = one == side::target ? race.pull_request : 0,
          .first_raced_at = race.started_at};
}

/// A commit's key is its hash.
std::string key_of(const race_record& race, side one) {
  const auto raced = revision_of(race, one);
  if (raced.is_commit()) return raced.side.sha;
  // A program at one path may have been built again since the last race.
  if (raced.side.sha.empty()) return formatted("{} of {}", name(one), race.id);
  return formatted("{} {} on {}", raced.side.sha, raced.side.uncommitted_hash, race.sides.base.sha);
}

struct ancestry {
  keys order;
  std::map<std::string, std::string> previous;  // empty for a first one
};

/// A commit, then its parents.
using family = std::vector<std::string>;

/// All the ancestors of the raced commits that git knows, parents first.
std::vector<family> families_of(const std::map<std::string, revision>& raced) {
  // --missing keeps a partial clone from fetching the commits that it lacks.
  std::vector<std::string> question{"rev-list",  "--date-order",     "--reverse",
                                    "--parents", "--ignore-missing", "--missing=allow-any"};
  for (const auto& [key, one] : raced) {
    if (one.is_commit() && key.find_first_not_of("0123456789abcdef") == std::string::npos) {
      question.push_back(key);
    }
  }
  const auto listing = repo::git{.directory = "."}.attempt(question).value_or("");
  std::vector<family> families;
  for (const auto& line : split(listing, '\n')) families.push_back(split(line, ' '));
  return families;
}

/// Git orders branches by date, but a race's change is its target's, however new the base is. So a
/// base moves before its target, unless it descends from it.
void put_bases_first(std::vector<family>& families, const std::vector<race_record>& races) {
  std::unordered_map<std::string, std::size_t> position;
  const auto number = [&](std::size_t first, std::size_t end) {
    for (auto at = first; at < end; ++at) position[families[at].front()] = at;
  };
  number(0, families.size());
  for (const auto& race : races) {
    const auto base = position.find(key_of(race, side::base));
    const auto target = position.find(key_of(race, side::target));
    if (base == position.end() || target == position.end() || base->second <= target->second) {
      continue;
    }
    const auto [first, end] = std::pair(target->second, base->second + 1);
    const auto between = std::span(families).subspan(first, end - first);
    std::set<std::string> lineage{base->first};
    for (const auto& one : between | std::views::reverse) {
      if (lineage.contains(one.front())) lineage.insert(one.begin(), one.end());
    }
    if (lineage.contains(target->first)) continue;
    std::ranges::stable_partition(between,
                                  [&](const family& one) { return lineage.contains(one.front()); });
    number(first, end);
  }
}

/// Of those commits that git knows.
ancestry ask_git(const std::map<std::string, revision>& raced,
                 const std::vector<race_record>& races) {
  auto families = families_of(raced);
  put_bases_first(families, races);
  ancestry found;
  std::vector<std::string> numbered{""};
  std::unordered_map<std::string, std::size_t> latest_raced;  // at or before each commit
  for (const auto& commits : families) {
    std::size_t latest = 0;
    for (const auto& parent : commits) latest = std::max(latest, latest_raced[parent]);
    if (raced.contains(commits[0])) {
      found.order.push_back(commits[0]);
      found.previous[commits[0]] = numbered[latest];
      latest = numbered.size();
      numbered.push_back(commits[0]);
    }
    latest_raced[commits[0]] = latest;
  }
  return found;
}

/// Adds what git does not know: a target after all that was raced before it, and a base just
/// before its target.
void place_by_date(keys& order, const std::vector<race_record>& races) {
  struct place {
    keys::iterator at;
    std::size_t rank;  // among the known commits; 0 for the others
  };
  std::map<std::string, place> places;
  for (auto at = order.begin(); at != order.end(); ++at) {
    places.emplace(*at, place{at, places.size() + 1});
  }
  auto after_latest = order.begin();
  std::size_t latest_rank = 0;
  const auto pass = [&](const std::string& key) {
    const auto found = places.find(key);
    if (found == places.end() || found->second.rank <= latest_rank) return;
    latest_rank = found->second.rank;
    after_latest = std::next(found->second.at);
  };
  for (const auto& race : races) {
    const auto base = key_of(race, side::base);
    const auto target = key_of(race, side::target);
    pass(base);
    if (!places.contains(target)) places[target] = {order.insert(after_latest, target), 0};
    if (!places.contains(base)) places[base] = {order.insert(places[target].at, base), 0};
    pass(target);
  }
}
}  // namespace

timeline timeline_of(const std::vector<race_record>& races) {
  std::map<std::string, revision> raced;
  for (const auto& race : races) {
    for (const auto one : results::both_sides) {
      raced.try_emplace(key_of(race, one), revision_of(race, one));
    }
  }
  auto known = ask_git(raced, races);
  place_by_date(known.order, races);

  timeline line;
  std::map<std::string, std::size_t> position;
  for (const auto& key : known.order) {
    position[key] = line.revisions.size();
    auto& added = line.revisions.emplace_back(raced.at(key));
    if (const auto before = known.previous.find(key);
        before != known.previous.end() && !before->second.empty()) {
      added.previous = position.at(before->second);
    }
  }
  for (const auto& race : races) {
    const auto base = position.at(key_of(race, side::base));
    const auto target = position.at(key_of(race, side::target));
    line.races[race.id] = {.revision = {.base = base, .target = target},
                           .order = line.races.size(),
                           .platform = race.platform};
    // Where git cannot say, as in a shallow clone, a target builds on the latest of its bases.
    const auto by_git = known.previous.find(key_of(race, side::target));
    auto& previous = line.revisions[target].previous;
    if (base < target && (by_git == known.previous.end() || by_git->second.empty())) {
      previous = std::max(previous.value_or(0), base);
    }
  }
  return line;
}

std::string last_raced_commit(const std::vector<race_record>& races) {
  std::set<std::string> targets;
  for (const auto& race : races) targets.insert(key_of(race, side::target));
  const repo::repository here(".");
  const auto listing = here.commands().run({"rev-list", "--date-order", here.commit_of("HEAD")});
  for (const auto& commit : split(listing, '\n')) {
    if (targets.contains(commit)) return commit;
  }
  return "";
}
}  // namespace photofinish::store
