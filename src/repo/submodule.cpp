#include "repo/submodule.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::repo {
namespace {
using text_list = std::vector<std::string>;

/// Empty if .gitmodules does not list the path.
std::string name_of(const git& reader, const std::string& gitmodules, const std::string& path) {
  constexpr std::string_view before = "submodule.";
  const auto after = ".path\n" + path;
  const auto listing =
      reader.attempt({"config", "--blob", gitmodules, "-z", "--get-regexp", "^submodule\\."});
  for (const auto& entry : split(listing.value_or(""), '\0')) {
    if (!entry.ends_with(after)) continue;
    return entry.substr(before.size(), entry.size() - before.size() - after.size());
  }
  return "";
}

std::optional<repository> repository_at(const fs::path& folder) {
  if (!fs::exists(folder / ".git") || fs::is_symlink(folder)) return std::nullopt;
  // Around a broken one, git would find the parent.
  const auto top = git{.directory = folder}.attempt({"rev-parse", "--show-toplevel"});
  if (!top || !fs::equivalent(*top, folder)) return std::nullopt;
  return repository(folder);
}

repository store_for(const checkout& parent, const std::string& path) {
  const auto folder =
      parent.submodule_stores() / formatted("{:016x}", std::hash<std::string>{}(path));
  if (auto found = repository_at(folder)) return std::move(*found);
  git{.directory = folder}.init_like(parent.reader());
  return repository(folder);
}

/// Git takes a relative URL from origin's, but a fork seldom has the neighbours that it names.
text_list urls_of(const repository& user) {
  text_list urls;
  for (const auto& remote : split(user.commands().run({"remote"}), '\n')) {
    const auto url = user.commands().attempt({"config", "remote." + remote + ".url"});
    if (!url) continue;
    const bool is_path = url->find(':') == std::string::npos;
    urls.insert(remote == "origin" ? urls.begin() : urls.end(),
                is_path ? (user.root() / *url).lexically_normal().string() : *url);
  }
  return urls.empty() ? text_list{user.root()} : urls;
}

std::string resolved(std::string_view relative, std::string url) {
  while (url.ends_with('/')) url.pop_back();
  url += '/';
  while (relative.starts_with("./") || relative.starts_with("../")) {
    if (relative.starts_with("../")) url.resize(url.find_last_of("/:", url.size() - 2) + 1);
    relative.remove_prefix(relative.find('/') + 1);
  }
  return url + std::string(relative);
}

struct placer {
  std::function<void(const file_changes&)> changed;
  text_list problems;

  void place_all(const checkout& parent, const std::string& commit, const text_list& parent_urls,
                 const fs::path& prefix) {
    for (const auto& pinned : parent.submodules_of(commit)) {
      const submodule module(parent, commit, pinned.path);
      const auto folder = parent.folder() / pinned.path;
      const auto name = prefix / pinned.path;
      const auto urls = module.urls(parent_urls);
      if (!obtain(module, pinned.commit, urls, name)) {
        leave_empty(folder);
        continue;
      }
      const auto files = module.checkout_at(folder);
      changed(files.move_to(pinned.commit));
      place_all(files, pinned.commit, urls, name);
    }
  }

  bool obtain(const submodule& module, const std::string& commit, const text_list& urls,
              const std::string& name) {
    if (module.has(commit)) return true;
    if (module.is_optional()) return false;
    progress::say(formatted("Fetching submodule {}", printable(name)));
    const auto cause = module.fetch(commit, urls);
    if (!cause) return true;
    problems.push_back(formatted(
        "submodule {} is left empty, since its commit {} is not here and cannot be fetched ({})",
        name, abbreviated(commit), *cause));
    return false;
  }

  /// Another commit's files must not stand in for it.
  void leave_empty(const fs::path& folder) const {
    if (!fs::is_directory(folder) || fs::is_empty(folder)) return;
    changed({.started_afresh = true});
    fs::remove_all(folder);
    fs::create_directory(folder);
  }
};
}  // namespace

submodule::submodule(const checkout& parent, const std::string& parent_commit,
                     const std::string& path)
    : m_parent(&parent),
      m_gitmodules(parent_commit + ":.gitmodules"),
      m_name(name_of(parent.reader(), m_gitmodules, path)),
      m_users(repository_at(parent.user().root() / path)),
      m_store(store_for(parent, path)) {
  std::vector<fs::path> lenders;
  if (m_users) lenders.push_back(m_users->git_path("objects"));
  // These outlive a submodule's files, and a linked worktree starts with none of its own.
  if (!m_name.empty() && m_name.find("..") == std::string::npos) {
    lenders.push_back(parent.user().git_path("modules/" + m_name + "/objects"));
    lenders.push_back(parent.user().git_path("objects").parent_path() /
                      ("modules/" + m_name + "/objects"));
  }
  std::string alternates;
  const auto shallow = m_store.root() / ".git/shallow";
  std::string cut_off = fs::exists(shallow) ? read_file(shallow, 64 << 20) : "";
  for (const auto& objects : lenders) {
    if (!fs::is_directory(objects)) continue;
    alternates += objects.string() + "\n";
    const auto theirs = objects.parent_path() / "shallow";
    if (!fs::exists(theirs)) continue;
    for (const auto& commit : split(read_file(theirs, 64 << 20), '\n')) {
      if (cut_off.find(commit) == std::string::npos) cut_off += commit + "\n";
    }
  }
  write_file(m_store.root() / ".git/objects/info/alternates", alternates);
  if (!cut_off.empty()) write_file(shallow, cut_off);
}

bool submodule::has(const std::string& commit) const {
  return m_store.commands()
      .attempt({"rev-list", "--objects", "--quiet", "--no-walk", commit, "--"})
      .has_value();
}

checkout submodule::checkout_at(const fs::path& folder) const {
  return {m_users ? *m_users : m_store, folder, m_store.root()};
}

text_list submodule::settings(const std::string& key) const {
  const auto name = formatted("submodule.{}.{}", m_name, key);
  text_list values;
  for (const auto& value : {m_parent->user().commands().attempt({"config", name}),
                            m_parent->reader().attempt({"config", "--blob", m_gitmodules, name})}) {
    if (value) values.push_back(*value);
  }
  return values;
}

bool submodule::is_optional() const {
  const auto update = settings("update");
  return !update.empty() && update.front() == "none";
}

text_list submodule::urls(const text_list& parent_urls) const {
  text_list urls;
  const auto add = [&](const std::string& url) {
    if (std::ranges::count(urls, url) == 0) urls.push_back(url);
  };
  for (const auto& url : settings("url")) {
    if (url.starts_with("./") || url.starts_with("../")) {
      for (const auto& parent_url : parent_urls) add(resolved(url, parent_url));
    } else {
      add(url);
    }
  }
  return urls;
}

std::optional<std::string> submodule::fetch(const std::string& commit,
                                            const text_list& from) const {
  git fetcher = m_store.commands();
  // As `git submodule` does: the URL is the repository's word, not the user's.
  fetcher.environment["GIT_PROTOCOL_FROM_USER"] = "0";
  fetcher.environment["GIT_TERMINAL_PROMPT"] = "0";
  std::string cause;
  for (const auto& url : from) {
    // Not every server gives out a commit by its name.
    for (const auto& wanted : {formatted("+{0}:refs/pinned/{0}", commit),
                               std::string("+refs/heads/*:refs/branches/*")}) {
      const auto fetched = fetcher.capture(
          {"fetch", "--quiet", "--no-recurse-submodules", "--update-shallow", "--", url, wanted});
      if (has(commit)) return std::nullopt;
      if (cause.empty()) cause = fetched.errors.substr(0, fetched.errors.find('\n'));
    }
  }
  return cause.empty() ? "no URL in .gitmodules has it" : cause;
}

text_list place_submodules(const checkout& parent, const std::string& commit,
                           const std::function<void(const file_changes&)>& changed) {
  if (parent.submodules_of(commit).empty()) return {};
  placer walk{.changed = changed};
  walk.place_all(parent, commit, urls_of(parent.user()), "");
  return walk.problems;
}
}  // namespace photofinish::repo
