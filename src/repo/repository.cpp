#include "repo/repository.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace photofinish::repo {
namespace {
constexpr std::array usual_main_names{"main", "master", "trunk"};

/// "/github.com/owner/name", from its HTTPS or SSH address.
std::string location_of(std::string url) {
  if (const auto scheme = url.find("://"); scheme != std::string::npos) url.erase(0, scheme + 3);
  if (const auto user = url.find('@'); user != std::string::npos) url.erase(0, user + 1);
  std::ranges::replace(url, ':', '/');
  std::ranges::transform(url, url.begin(), [](unsigned char c) { return std::tolower(c); });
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

std::optional<std::string> repository::find_commit(const std::string& ref) const {
  return m_git.attempt({"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
}

std::string repository::commit_of(const std::string& ref) const {
  if (auto commit = find_commit(ref)) return std::move(*commit);
  if (ref == "HEAD") throw bad_input("this branch has no commit yet, so there is no base to race");
  const auto refs = m_git.run({"for-each-ref", "--format=%(refname:short)"});
  throw bad_input(not_among("commit, branch or tag", ref, split(refs, '\n')));
}

std::string repository::current_branch() const {
  return m_git.attempt({"symbolic-ref", "--quiet", "--short", "HEAD"}).value_or("");
}

fork_point repository::fork_point_from(const std::string& branch, const std::string& commit) const {
  const auto tip = commit_of(branch);
  const auto shared = m_git.attempt({"merge-base", tip, commit});
  if (!shared) {
    throw bad_input(
        formatted("the target shares no history with {}. In a shallow clone, run "
                  "'git fetch --unshallow'; otherwise name a base with --base.",
                  branch));
  }
  return {.branch = branch,
          .commit = *shared,
          .commits_behind = std::stoul(m_git.run({"rev-list", "--count", *shared + ".." + tip}))};
}

std::optional<std::string> repository::main_branch_of(const std::string& remote) const {
  // A clone of a working copy records whatever branch that had checked out as the remote's HEAD.
  for (const char* name : usual_main_names) {
    const auto branch = remote + "/" + name;
    if (find_commit("refs/remotes/" + branch)) return branch;
  }
  return m_git.attempt({"symbolic-ref", "--quiet", "--short", "refs/remotes/" + remote + "/HEAD"});
}

std::vector<std::string> repository::main_branches(const std::string& upstream) const {
  std::vector<std::string> branches;
  for (const auto& remote : split(m_git.run({"remote"}), '\n')) {
    const auto url = m_git.attempt({"config", "remote." + remote + ".url"}).value_or("");
    if (!upstream.empty() && !location_of(url).ends_with(location_of(upstream))) continue;
    if (auto branch = main_branch_of(remote)) branches.push_back(std::move(*branch));
  }
  if (!branches.empty()) return branches;
  if (!upstream.empty()) {
    throw bad_input(
        formatted("no remote with a fetched main branch points to {}. Add it with "
                  "'git remote add' and fetch it, or name a base with --base.",
                  upstream));
  }
  for (const char* name : usual_main_names) {
    if (find_commit(std::string("refs/heads/") + name)) return {name};
  }
  throw bad_input(
      "found no main branch, here or on a remote. Name a base with --base, or set "
      "'base' in photofinish.toml.");
}

fork_point repository::fork_point_from_main(const std::string& upstream,
                                            const std::string& commit) const {
  auto branches = main_branches(upstream);
  // An unrelated remote is no candidate, but if all are unrelated one is kept for the message.
  const auto first = branches.front();
  std::erase_if(branches, [&](const auto& branch) {
    return !m_git.attempt({"merge-base", commit_of(branch), commit});
  });

  // A fork's main trails upstream's, so upstream has the later fork point, or else the later tip.
  auto latest = fork_point_from(branches.empty() ? first : branches.front(), commit);
  for (const auto& branch : branches) {
    auto point = fork_point_from(branch, commit);
    const bool is_later =
        point.commit == latest.commit
            ? point.commits_behind > latest.commits_behind
            : m_git.attempt({"merge-base", "--is-ancestor", latest.commit, point.commit})
                  .has_value();
    if (is_later) latest = std::move(point);
  }
  return latest;
}
}  // namespace photofinish::repo
