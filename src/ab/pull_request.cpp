#include "ab/pull_request.hpp"

#include "ab/governing_config.hpp"
#include "repo/fetched_commits.hpp"
#include "repo/github.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
using repo::fetched_commits;
using repo::pull_request;

constexpr const char* default_accept_label = "accept-slowdown";

bool is_hash(const std::string& text) { return whole_name_matcher("[0-9a-f]{7,64}")(text); }

/// A fault in the user's own file is not this race's concern, unless that file comes to govern it.
std::string configured_upstream(const repo::repository& user) {
  try {
    return workspace::read_config(user.root()).upstream;
  } catch (const bad_input&) {
    return "";
  }
}

/// Best first. Another remote may be a mirror or an SSH alias of the project, or may be a fork.
std::vector<std::string> sources_of(const pull_request& pull, const repo::repository& user,
                                    const std::string& upstream) {
  if (auto own = user.remotes_at(pull.host + "/" + pull.project); !own.empty()) return {own[0]};
  auto sources = user.remotes_at(pull.project);
  if (sources.empty() && !upstream.empty()) sources = user.remotes_at(upstream);
  if (const auto all = user.remotes_at(""); sources.empty() && all.size() == 1) sources = all;
  sources.push_back(pull.url.substr(0, pull.url.rfind("/pull/")) + ".git");
  return sources;
}

/// Gives the source that had it.
std::string fetch(const pull_request& pull, const std::vector<std::string>& sources,
                  const fetched_commits& fetched) {
  std::vector<std::string> failures;
  for (const auto& source : sources) {
    progress::say(formatted("Fetching pull request {} from {}", pull.number, source));
    try {
      fetched.fetch_pull_request(source, pull.number, pull.base_branch);
    } catch (const interrupted&) {
      throw;
    } catch (const cannot_finish& error) {
      failures.emplace_back(error.what());
      continue;
    }
    if (fetched.head() == pull.head) return source;
    throw cannot_finish(formatted(
        "GitHub says that the head of pull request {} is {}, but {} gave {}. If it was just pushed "
        "to, try again.",
        pull.number, pull.head, source, fetched.head()));
  }
  throw cannot_finish(join(failures, "\n"));
}

std::string head_to_race(const request& asked, const pull_request& pull,
                         const fetched_commits& fetched, change& found) {
  if (asked.target.empty()) return pull.head;
  const auto commit = fetched.find(asked.target);
  if (!commit || fetched.merge_base(*commit, pull.head) != commit) {
    throw bad_input(formatted("{} is not a commit of pull request {}, whose head is now {}",
                              asked.target, pull.number, pull.head));
  }
  if (*commit != pull.head) {
    found.notes.push_back(formatted("The pull request has {} since the one raced.",
                                    counted(fetched.commits_behind(*commit, pull.head), "commit")));
  }
  return *commit;
}

std::string named_base(const std::string& ref, const repo::repository& user,
                       const fetched_commits& fetched) {
  if (auto commit = is_hash(ref) ? fetched.find(ref) : std::nullopt) return std::move(*commit);
  auto commit = user.commit_of(ref);
  if (!fetched.find(commit)) fetched.copy_from_user(commit);
  return commit;
}

/// The base branch now holds the change, whether merged, squashed or rebased.
std::string base_before_merging(const pull_request& pull, const std::string& head,
                                const fetched_commits& fetched) {
  const auto point = fetched.merge_base(pull.merged_as + "^", head);
  if (point && pull.merged_as != pull.head) return *point;
  throw bad_input(formatted(
      "pull request {} is merged, and {} does not show where it began. Name a base with --base.",
      pull.number, pull.base_branch));
}

compare::side_description base_side(const request& asked, const pull_request& pull,
                                    const std::string& source, const repo::repository& user,
                                    const fetched_commits& fetched, change& found) {
  if (!asked.base.empty())
    return {.label = asked.base, .sha = named_base(asked.base, user, fetched)};
  const bool is_url = source.find("://") != std::string::npos;
  const auto label = (is_url ? pull.project : source) + "/" + pull.base_branch;
  if (pull.merged_as.empty()) return {.label = label, .sha = fetched.base_tip()};
  found.notes.push_back(formatted("Base is where the pull request left {}.", pull.base_branch));
  return {.label = label, .sha = base_before_merging(pull, found.sides.target.sha, fetched)};
}

/// So that others' commits are on both sides.
std::string up_to_date_head(const pull_request& pull, const fetched_commits& fetched,
                            change& found) {
  constexpr std::size_t most_files_named = 30;
  const auto& [base, head] = found.sides;
  if (!fetched.merge_base(head.sha, base.sha)) {
    throw bad_input(
        formatted("pull request {} shares no history with {}", pull.number, base.label));
  }
  const auto behind = fetched.commits_behind(head.sha, base.sha);
  if (behind == 0) return head.sha;

  auto [commit, conflicts] = fetched.merge(head.sha, base.sha);
  if (commit.empty()) {
    const auto count = conflicts.size();
    if (count > most_files_named) {
      conflicts.resize(most_files_named);
      conflicts.emplace_back("…");
    }
    throw cannot_finish(formatted(
        "pull request {} is {} behind {}, and merging that in gives a conflict in {}: {}\n"
        "Nothing was built or pushed. Once its author has resolved this, race it again; or race it "
        "as it is, with --base {}.",
        pull.number, counted(behind, "commit"), base.label, counted(count, "file"),
        join(conflicts, ", "), fetched.merge_base(head.sha, base.sha).value_or("")));
  }
  found.notes.push_back(
      formatted("The pull request is {} behind {}, which was merged into it locally for this race.",
                counted(behind, "commit"), base.label));
  progress::say(found.notes.back());
  return commit;
}
}  // namespace

change find_pull_request(const request& asked, const repo::repository& user,
                         const repo::checkout& store) {
  if (!asked.target.empty() && !is_hash(asked.target)) {
    throw bad_input("with --pr, TARGET can only be the hash of one of the pull request's commits");
  }
  const auto upstream = configured_upstream(user);
  const auto pull = repo::view_pull_request(asked.pull_request, upstream);
  const fetched_commits fetched(user, store.fetched_folder());
  const auto source = fetch(pull, sources_of(pull, user, upstream), fetched);
  store.copy_names_from_user();

  change found{.is_foreign = true, .tokens = std::make_shared<repo::hidden_tokens>()};
  if (!pull.is_open) {
    found.notes.push_back(
        formatted("The pull request is already {}.", pull.merged_as.empty() ? "closed" : "merged"));
  }
  found.sides.target = {.label = formatted("PR #{}", pull.number),
                        .sha = head_to_race(asked, pull, fetched, found)};
  found.sides.base = base_side(asked, pull, source, user, fetched, found);
  found.commits = {.base = found.sides.base.sha, .target = up_to_date_head(pull, fetched, found)};
  found.pull_request = {.number = pull.number, .url = pull.url, .head = found.sides.target.sha};
  found.config = config_of_pull_request(found.commits, user, store, found.notes);

  const auto& configured = found.config.accept_label;
  const auto label = configured.empty() ? default_accept_label : configured;
  if (pull.has_label(label)) found.accepting_label = label;
  progress::warn(formatted(
      "racing {}{} runs the pull request's code, build scripts included, on this machine and with "
      "your rights.",
      pull.url, pull.author.empty() ? "" : " by " + pull.author));
  return found;
}
}  // namespace photofinish::ab
