#include "ab/governing_config.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using workspace::config;
using workspace::config_name;
using workspace::suite_config;

bool is_link(const std::string& commit, const std::string& path, const repo::checkout& store) {
  const auto entry = store.reader().attempt({"ls-tree", commit, "--", ":(literal)" + path});
  return entry && entry->starts_with("120000 ");
}

/// Follows symbolic links as far as they stay within the commit.
std::optional<std::string> text_at(const std::string& commit, const repo::checkout& store) {
  constexpr int most_links = 40;
  fs::path reached;
  fs::path rest = config_name;
  for (int links = 0; !rest.empty();) {
    // Without the final slash that ".." leaves.
    const auto next = (reached / *rest.begin() / "").lexically_normal().parent_path();
    fs::path after;
    for (auto part = ++rest.begin(); part != rest.end(); ++part) after /= *part;
    if (next.is_absolute() || (next / "").string().starts_with("../")) return std::nullopt;
    if (!next.empty() && is_link(commit, next, store)) {
      if (++links > most_links) return std::nullopt;
      const fs::path destination = store.file_at(commit, next).value_or("");
      rest = after.empty() ? destination : destination / after;
    } else {
      reached = next;
      rest = after;
    }
  }
  return store.file_at(commit, reached);
}

config working_trees(const repo::repository& user) {
  if (fs::exists(user.root() / config_name)) return workspace::read_config(user.root());
  throw bad_input(formatted(
      "{} has no {}, which says how to build and what to race. For a CMake project, 'photofinish "
      "init' writes one. The least it needs:\n\n"
      "  [build]\n  command = \"make -C {{source}} OUT={{build}}\"\n\n"
      "  [[suite]]\n  name = \"kernels\"\n  executable = \"{{build}}/kernels_bench\"",
      user.root().string(), config_name));
}

config parsed(const std::string& text, const char* whose) {
  try {
    return workspace::parse_config(text);
  } catch (const bad_input& error) {
    throw bad_input(formatted("in {} copy of {}", whose, error.what()));
  }
}

/// Gives the names of the suites that it added.
std::vector<std::string> take_proposals(config& governing, config proposed) {
  proposed.build.directory = governing.build.directory;
  governing.build = proposed.build;
  const bool has_own = !governing.suites.empty();
  std::vector<std::string> added;
  for (auto& suite : proposed.suites) {
    if (std::ranges::count(governing.suites, suite.name, &suite_config::name) > 0) continue;
    suite.thresholds = {};
    suite.is_proposed = has_own;
    added.push_back(suite.name);
    governing.suites.push_back(std::move(suite));
  }
  return added;
}
}  // namespace

config config_of(const std::string& commit, const repo::repository& user,
                 const repo::checkout& store) {
  const auto own = text_at(commit, store);
  // A configuration that is ignored, or newer than the ref, is still the one that the user means.
  return own ? workspace::parse_config(*own) : working_trees(user);
}

config config_of_pull_request(const results::per_side<std::string>& commits,
                              const repo::repository& user, const repo::checkout& store,
                              std::vector<std::string>& notes) {
  const auto trusted = text_at(commits.base, store);
  const auto proposed = text_at(commits.target, store);
  if (!trusted && !proposed) {
    // The working tree may be a checkout of this very pull request, with the same link.
    if (!store.differs_under({config_name}, commits.base, commits.target)) {
      return working_trees(user);
    }
    throw bad_input(formatted("the pull request's {} is no file of the repository", config_name));
  }
  auto governing = trusted ? parsed(*trusted, "base's") : config{};
  if (proposed == trusted) return governing;
  if (!proposed) {
    notes.push_back(formatted("The pull request removes {}; base's was used.", config_name));
    return governing;
  }
  const auto added = take_proposals(governing, parsed(*proposed, "the pull request's"));
  if (!trusted) {
    notes.push_back(
        formatted("The pull request adds {}, whose thresholds were not used.", config_name));
    return governing;
  }
  notes.push_back(
      formatted("The pull request changes {}. Its build commands were used, but base's suites and "
                "thresholds.",
                config_name));
  if (!added.empty()) {
    notes.push_back(
        formatted("The suites that the pull request adds have the default threshold: {}.",
                  join(added, ", ")));
  }
  return governing;
}
}  // namespace photofinish::ab
