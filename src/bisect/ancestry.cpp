#include "bisect/ancestry.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace photofinish::bisect {
namespace {
std::map<std::string, commit> listed(const repo::repository& user, const std::string& option,
                                     const std::string& revisions) {
  // Each commit is "commit SHA PARENT...", then a line that is there even for an empty subject.
  const auto lines =
      split(user.commands().run({"rev-list", "--parents", "--format=:%s", option, revisions, "--"}),
            '\n');
  std::map<std::string, commit> commits;
  for (std::size_t at = 0; at + 1 < lines.size(); at += 2) {
    const auto words = split(lines[at], ' ');
    commits[words.at(1)] = {.sha = words[1],
                            .subject = lines[at + 1].substr(1),
                            .parents = {words.begin() + 2, words.end()}};
  }
  return commits;
}

void check_order(const repo::repository& user, const std::string& good, const std::string& bad) {
  if (good == bad) {
    throw bad_input(formatted("GOOD and BAD are the same commit, {}", abbreviated(good)));
  }
  const auto shared = user.commands().attempt({"merge-base", good, bad});
  if (!shared) {
    throw bad_input(
        "GOOD and BAD share no history. In a shallow clone, run 'git fetch --unshallow'.");
  }
  if (*shared == bad) {
    throw bad_input(
        "GOOD and BAD are swapped: BAD is an ancestor of GOOD. Name the older commit first, even "
        "to find an improvement.");
  }
  if (*shared != good) {
    throw bad_input(
        formatted("GOOD is not an ancestor of BAD. Their histories part at {}; bisect from there.",
                  abbreviated(*shared)));
  }
}
}  // namespace

line line_between(const repo::repository& user, const std::string& good, const std::string& bad) {
  check_order(user, good, bad);
  auto commits = listed(user, "--ancestry-path", good + ".." + bad);
  commits.merge(listed(user, "--max-count=1", good));
  line found{commits.at(bad)};
  while (found.back().sha != good) {
    const auto parent = std::ranges::find_if(
        found.back().parents, [&](const std::string& sha) { return commits.contains(sha); });
    found.push_back(commits.at(*parent));
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<line> branches_merged_by(const repo::repository& user, const commit& merge,
                                     const std::string& into) {
  std::vector<line> branches;
  for (const auto& tip : merge.parents) {
    const auto fork = user.commands().attempt({"merge-base", into, tip});
    if (fork && *fork != tip) branches.push_back(line_between(user, *fork, tip));
  }
  return branches;
}
}  // namespace photofinish::bisect
