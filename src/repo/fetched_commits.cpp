#include "repo/fetched_commits.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::repo {
namespace {
constexpr const char* head_ref = "refs/photofinish/head";
constexpr const char* base_ref = "refs/photofinish/base";
constexpr const char* copied_ref = "refs/photofinish/copied";

/// The files that git takes settings from, in order. No value is read: one may be a credential.
std::vector<fs::path> settings_files(const git& in) {
  std::vector<fs::path> files;
  const auto fields =
      split(in.run({"config", "--list", "--show-origin", "--name-only", "-z"}), '\0');
  constexpr std::string_view prefix = "file:";
  for (std::size_t origin = 0; origin < fields.size(); origin += 2) {
    if (!fields[origin].starts_with(prefix)) continue;
    auto file = fs::weakly_canonical(in.directory / fields[origin].substr(prefix.size()));
    if (std::ranges::count(files, file) == 0) files.push_back(std::move(file));
  }
  return files;
}

/// Only one race uses the folder at a time, so these are what a killed git left.
void remove_locks(const fs::path& folder) {
  for (const std::string name : {head_ref, base_ref, copied_ref, "config", "HEAD"}) {
    fs::remove(folder / (name + ".lock"));
  }
}
}  // namespace

// git runs in the user's folder, from which a remote's relative path starts.
fetched_commits::fetched_commits(const repository& user, fs::path folder)
    : m_user(&user), m_folder(std::move(folder)), m_git{.directory = user.root()} {
  m_git.environment["GIT_DIR"] = m_folder;
  remove_locks(m_folder);
  fs::remove(m_folder / "config");
  create();
  if (!m_git.attempt({"rev-list", "--quiet", "--no-walk", "--objects", "--all"})) {
    fs::remove_all(m_folder);
    create();
  }
  adopt_users_settings();
}

void fetched_commits::create() const {
  const auto format = m_user->commands().run({"rev-parse", "--show-object-format"});
  m_git.run({"init", "--quiet", "--bare", "--template=", "--object-format=" + format});
}

/// Each file once, since a header that is set twice is sent twice. A file that the user's settings
/// include only for their own repository is not reached through them.
void fetched_commits::adopt_users_settings() const {
  auto adopted = settings_files(m_git);
  for (const auto& file : settings_files(m_user->commands())) {
    if (std::ranges::count(adopted, file) > 0) continue;
    m_git.run({"config", "--add", "include.path", file});
    adopted = settings_files(m_git);
  }
}

captured fetched_commits::fetch(const std::string& source,
                                const std::vector<std::string>& refspecs) const {
  std::vector<std::string> arguments{"fetch",        "--quiet",
                                     "--no-tags",    "--no-prune",
                                     "--no-filter",  "--no-recurse-submodules",
                                     "--no-auto-gc", "--no-write-fetch-head",
                                     "--refmap=",    "--",
                                     source};
  arguments.insert(arguments.end(), refspecs.begin(), refspecs.end());
  git fetcher = m_git;
  fetcher.environment["GIT_TERMINAL_PROMPT"] = "0";
  return fetcher.capture(arguments);
}

void fetched_commits::fetch_pull_request(const std::string& source, std::uint64_t number,
                                         const std::string& base_branch) const {
  // What the user has need not be downloaded again.
  if (!find(base_ref) && m_user->has_whole_history()) {
    fetch(m_user->root(), {formatted("+HEAD:{}", copied_ref)});
  }
  const auto outcome = fetch(source, {formatted("+refs/pull/{}/head:{}", number, head_ref),
                                      formatted("+refs/heads/{}:{}", base_branch, base_ref)});
  if (outcome.status.succeeded()) return;
  throw cannot_finish(formatted(
      "cannot fetch pull request {} and its base branch, {}, from {}. git cannot ask for a "
      "password here; 'gh auth setup-git' lets it use gh's login. It said: {}",
      number, base_branch, source, trimmed(outcome.errors)));
}

std::string fetched_commits::head() const { return m_git.run({"rev-parse", "--verify", head_ref}); }

std::string fetched_commits::base_tip() const {
  return m_git.run({"rev-parse", "--verify", base_ref});
}

std::optional<std::string> fetched_commits::find(const std::string& hash) const {
  return m_git.find_commit(hash);
}

void fetched_commits::copy_from_user(const std::string& commit) const {
  const auto outcome = fetch(m_user->root(), {formatted("+{}:{}", commit, copied_ref)});
  if (find(copied_ref) == commit) return;
  throw cannot_finish(formatted(
      "cannot copy {} with its history. In a shallow clone, run 'git fetch --unshallow'. {}",
      commit, trimmed(outcome.errors)));
}

std::optional<std::string> fetched_commits::merge_base(const std::string& one,
                                                       const std::string& other) const {
  return m_git.attempt({"merge-base", one, other});
}

std::size_t fetched_commits::commits_behind(const std::string& commit,
                                            const std::string& ahead) const {
  return m_git.commits_behind(commit, ahead);
}

merge_result fetched_commits::merge(const std::string& head, const std::string& base) const {
  const auto merged = m_git.capture(
      {"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", head, base});
  // The tree, then the files in conflict.
  const auto fields = split(merged.output, '\0');
  if (fields.empty() || merged.status.code > 1) {
    throw cannot_finish(formatted("cannot merge base in, which needs git 2.38 or later: {}",
                                  trimmed(merged.errors)));
  }
  if (!merged.status.succeeded()) return {.conflicts = {fields.begin() + 1, fields.end()}};

  return {.commit =
              m_git.commit_tree(fields.front(), {head, base}, "Merge base into the pull request")};
}
}  // namespace photofinish::repo
