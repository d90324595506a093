#include "repo/repository.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace photofinish::repo {
namespace {
constexpr std::array usual_main_names{"main", "master", "trunk"};

/// "/github.com/owner/name", from its HTTPS or SSH address.
std::string location_of(std::string url) {
  if (const auto scheme = url.find("://"); scheme != std::string::npos) url.erase(0, scheme + 3);
  if (const auto user = url.find('@'); user != std::string::npos) url.erase(0, user + 1);
  std::ranges::replace(url, ':', '/');
  url = lower_case(url);
  while (url.ends_with('/')) url.pop_back();
  if (url.ends_with(".git")) url.resize(url.size() - 4);
  return url.starts_with('/') ? url : "/" + url;
}
}  // namespace

repository::repository(const fs::path& inside) : m_git{.directory = inside} {
  const auto found = m_git.capture({"rev-parse", "--show-toplevel"});
  if (!found.status.succeeded()) {
    throw bad_input(
        formatted("{} is not in a usable git working tree. For programs that are "
                  "already built, use --executables.\n{}",
                  inside.string(), trimmed(found.errors)));
  }
  m_git.directory = found.output;
}

fs::path repository::git_path(const std::string& name) const {
  return (root() / m_git.run({"rev-parse", "--git-path", name})).lexically_normal();
}

std::string repository::commit_of(const std::string& ref) const {
  if (auto commit = m_git.find_commit(ref)) return std::move(*commit);
  if (ref == "HEAD") throw bad_input("this branch has no commit yet, so there is no base to race");
  const auto refs = m_git.run({"for-each-ref", "--format=%(refname:short)"});
  throw bad_input(not_among("commit, branch or tag", ref, split(refs, '\n')));
}

std::string repository::current_branch() const {
  return m_git.attempt({"symbolic-ref", "--quiet", "--short", "HEAD"}).value_or("");
}

std::vector<std::string> repository::remotes_at(const std::string& address) const {
  auto remotes = split(m_git.run({"remote"}), '\n');
  std::erase_if(remotes, [&](const std::string& remote) {
    const auto url = m_git.attempt({"config", "remote." + remote + ".url"}).value_or("");
    return !address.empty() && !location_of(url).ends_with(location_of(address));
  });
  return remotes;
}

bool repository::has_whole_history() const {
  return m_git.run({"rev-parse", "--is-shallow-repository"}) == "false" &&
         !m_git.attempt({"config", "--get-regexp", R"(^remote\..*\.promisor$)"});
}

std::vector<std::string> repository::untracked_repositories() const {
  auto paths = split(m_git.run({"ls-files", "--others", "--exclude-standard", "-z"}), '\0');
  std::erase_if(paths, [](const auto& path) { return !path.ends_with('/'); });
  return paths;
}

commit_list repository::working_tree_parents() const {
  commit_list parents{commit_of("HEAD")};
  if (const auto merging = m_git.find_commit("MERGE_HEAD")) parents.push_back(*merging);
  return parents;
}

std::optional<std::string> repository::merge_base(const std::string& branch,
                                                  commit_list parents) const {
  parents.insert(parents.begin(), {"merge-base", commit_of(branch)});
  return m_git.attempt(parents);
}

fork_point repository::fork_point_from(const std::string& branch,
                                       const commit_list& parents) const {
  const auto tip = commit_of(branch);
  const auto shared = merge_base(branch, parents);
  if (!shared) {
    throw bad_input(
        formatted("the target shares no history with {}. In a shallow clone, run "
                  "'git fetch --unshallow'; otherwise name a base with --base.",
                  branch));
  }
  return {
      .branch = branch, .commit = *shared, .commits_behind = m_git.commits_behind(*shared, tip)};
}

std::vector<std::string> repository::main_branches_of(const std::string& remote) const {
  std::vector<std::string> branches;
  for (const char* name : usual_main_names) {
    const auto branch = remote + "/" + name;
    if (branches.empty() && m_git.find_commit("refs/remotes/" + branch)) branches.push_back(branch);
  }
  // Some projects develop on another branch. But a clone of a working copy records whatever that
  // had checked out, which is the very branch under test.
  const auto recorded =
      m_git.attempt({"symbolic-ref", "--quiet", "--short", "refs/remotes/" + remote + "/HEAD"});
  if (recorded && m_git.find_commit(*recorded) &&
      (branches.empty() || *recorded != remote + "/" + current_branch())) {
    branches.push_back(*recorded);
  }
  return branches;
}

std::vector<std::string> repository::main_branches(const std::string& upstream) const {
  std::vector<std::string> branches;
  for (const auto& remote : remotes_at(upstream)) {
    std::ranges::move(main_branches_of(remote), std::back_inserter(branches));
  }
  if (!branches.empty()) return branches;
  if (!upstream.empty()) {
    throw bad_input(
        formatted("no remote with a fetched main branch points to {}. Add it with "
                  "'git remote add' and fetch it, or name a base with --base.",
                  upstream));
  }
  for (const char* name : usual_main_names) {
    if (m_git.find_commit(std::string("refs/heads/") + name)) return {name};
  }
  throw bad_input(
      "found no main branch, here or on a remote. Name a base with --base, or set "
      "'base' in photofinish.toml.");
}

fork_point repository::fork_point_from_main(const std::string& upstream,
                                            const commit_list& parents) const {
  auto branches = main_branches(upstream);
  // An unrelated remote is no candidate, but if all are unrelated one is kept for the message.
  const auto first = branches.front();
  std::erase_if(branches, [&](const auto& branch) { return !merge_base(branch, parents); });

  // A fork's main trails upstream's, so upstream has the later fork point, or else the later tip.
  auto latest = fork_point_from(branches.empty() ? first : branches.front(), parents);
  for (const auto& branch : branches) {
    auto point = fork_point_from(branch, parents);
    const bool is_later =
        point.commit == latest.commit
            ? point.commits_behind > latest.commits_behind
            : m_git.attempt({"merge-base", "--is-ancestor", latest.commit, point.commit})
                  .has_value();
    if (is_later) latest = std::move(point);
  }
  // Unless the work itself was pushed to the fork's main. Then only the names tell them apart.
  const auto conventional = std::ranges::find_if(
      branches, [](const auto& branch) { return branch.starts_with("upstream/"); });
  if (latest.commit == parents.front() && conventional != branches.end() &&
      !latest.branch.starts_with("upstream/")) {
    return fork_point_from(*conventional, parents);
  }
  return latest;
}
}  // namespace photofinish::repo
