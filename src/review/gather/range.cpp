#include "review/gather/range.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
range_finder::range_finder(const request& asked, const repo::repository& user,
                           const workspace::config& config, report& into)
    : m_asked(&asked),
      m_user(&user),
      m_config(&config),
      m_report(&into),
      m_git(user.commands()),
      m_remotes(user.remotes_at("")) {
  m_git.environment["GIT_TERMINAL_PROMPT"] = "0";
  if (!has("HEAD")) throw bad_input("this branch has no commit yet, so there is nothing to review");
  m_usual_base = usual_base();
}

bool range_finder::has(const std::string& ref) const { return m_git.find_commit(ref).has_value(); }

std::string range_finder::usual_base() const {
  for (const auto& named :
       {m_asked->base_ref, environment_variable("PHOTOFINISH_BASE_REF"), m_config->base}) {
    if (!named.empty()) return named;
  }
  // A remote that was just added has no branches here yet.
  const auto own =
      m_config->upstream.empty() ? strings{"upstream"} : m_user->remotes_at(m_config->upstream);
  if (m_asked->fetches && !own.empty() && std::ranges::count(m_remotes, own[0]) > 0 &&
      m_git.run({"for-each-ref", "--count=1", "refs/remotes/" + own[0]}).empty()) {
    const auto reply = m_git.attempt({"ls-remote", "--symref", "--", own[0], "HEAD"}).value_or("");
    constexpr std::string_view prefix = "ref: refs/heads/";
    if (reply.starts_with(prefix)) {
      return own[0] + "/" + reply.substr(prefix.size(), reply.find('\t') - prefix.size());
    }
  }
  try {
    return m_user->fork_point_from_main(m_config->upstream, {m_user->commit_of("HEAD")}).branch;
  } catch (const bad_input&) {
    return "";  // a pull request may yet name one
  }
}

std::string range_finder::remote_of(const std::string& ref) const {
  if (has("refs/heads/" + ref)) return "";
  std::string longest;
  for (const auto& remote : m_remotes) {
    const bool fits =
        ref.starts_with(remote + "/") || ref.starts_with("refs/remotes/" + remote + "/");
    if (fits && remote.size() > longest.size()) longest = remote;
  }
  return longest;
}

project_address range_finder::likely_project() const {
  for (const auto& named : {m_asked->project, environment_variable("PHOTOFINISH_REPO")}) {
    if (named.empty()) continue;
    if (auto project = project_address::of(named); !project.name.empty()) return project;
    throw bad_input(formatted("'{}' is not a repository, like OWNER/NAME", named));
  }
  const auto remote = remote_of(m_usual_base);
  const auto url = m_git.attempt({"config", "remote." + remote + ".url"}).value_or("");
  return project_address::of(url.find(':') == std::string::npos ? m_config->upstream : url);
}

std::string range_finder::remote_for(const std::optional<repo::pull_request>& pull) const {
  const auto project = pull ? pull->project : likely_project().name;
  if (const auto own = m_user->remotes_at(project); !project.empty() && !own.empty()) return own[0];
  return m_remotes.size() == 1 ? m_remotes[0] : remote_of(m_usual_base);
}

std::string range_finder::base_for(const std::optional<repo::pull_request>& pull) const {
  if (pull && m_asked->base_ref.empty()) {
    if (const auto remote = remote_for(pull); !remote.empty())
      return remote + "/" + pull->base_branch;
    if (has("refs/heads/" + pull->base_branch)) return pull->base_branch;
    throw bad_input(
        formatted("no remote has {}, the base of pull request {}. Add one for {}, or "
                  "name a base with --base-ref.",
                  pull->base_branch, pull->number, pull->project));
  }
  if (!m_usual_base.empty()) return m_usual_base;
  throw bad_input(
      "found no main branch that shares history with this one. In a shallow clone, run 'git fetch "
      "--unshallow'; otherwise name a base with --base-ref.");
}

bool range_finder::fetch(const std::string& remote, const std::string& refspec,
                         const std::string& what) {
  const auto outcome =
      m_git.capture({"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules",
                     "--no-auto-gc", "--no-write-fetch-head", "--refmap=", "--", remote, refspec});
  if (outcome.status.succeeded()) {
    m_report->fetched.push_back(formatted("Fetched {}.", what));
    return true;
  }
  const auto complaint = trimmed(outcome.errors);
  m_report->fetched.push_back(
      formatted("Could not fetch {}: {}", what, complaint.substr(0, complaint.find('\n'))));
  return false;
}

void range_finder::fetch_base(const std::string& base) {
  const auto remote = remote_of(base);
  if (!m_asked->fetches) {
    m_report->fetched.push_back(formatted("{} was not fetched, as asked.", base));
    return;
  }
  if (remote.empty()) {
    m_report->fetched.push_back(formatted("{} is local, so it was not fetched.", base));
  } else {
    // Without the ~1 or ^ that may follow the name.
    const auto name = base.substr(0, base.find_first_of("~^"));
    const auto prefix = (name.starts_with("refs/remotes/") ? "refs/remotes/" : "") + remote + "/";
    const auto branch = name.substr(prefix.size());
    const auto theirs = branch == "HEAD" ? branch : "refs/heads/" + branch;
    if (fetch(remote, formatted("+{}:refs/remotes/{}/{}", theirs, remote, branch), base)) return;
  }
  m_report->unknown.push_back(formatted("Whether the base is up to date is unknown: {} {}.", base,
                                        remote.empty() ? "is local" : "could not be fetched"));
}

std::string range_finder::head_of_pull_request(const std::optional<repo::pull_request>& pull) {
  const auto number = m_asked->pull_request.substr(m_asked->pull_request.rfind('/') + 1);
  const auto remote = remote_for(pull);
  const auto ref = formatted("refs/pull/{}/head", number);
  const bool may_fetch = m_asked->fetches && !remote.empty();
  auto head = pull ? pull->head : "";
  // Without gh, git can still say where the head is; but a URL may be of any repository.
  if (!pull && may_fetch && number == m_asked->pull_request) {
    const auto reply = m_git.attempt({"ls-remote", "--", remote, ref}).value_or("");
    head = reply.substr(0, reply.find('\t'));
  }
  if (head.empty() && pull_request_named_by(m_user->current_branch()) == number) {
    head = m_user->commit_of("HEAD");
  }
  if (!head.empty() && !has(head) && may_fetch) fetch(remote, ref, "pull request " + number);
  if (!head.empty() && has(head)) return head;

  auto causes = m_report->unknown;
  causes.insert(causes.end(), m_report->fetched.begin(), m_report->fetched.end());
  throw bad_input(formatted(
      "the head of pull request {} is {}, and the checkout is not reviewed in its place. Leave out "
      "--pr to review the checkout.\n{}",
      number, head.empty() ? "unknown" : head + ", which is not here", join(causes, "\n")));
}

void range_finder::find(const std::optional<repo::pull_request>& pull) {
  auto& found = m_report->range;
  found.root = m_user->root();
  found.base = base_for(pull);
  fetch_base(found.base);
  found.is_of_checkout = m_asked->pull_request.empty();
  found.head = found.is_of_checkout ? m_user->commit_of("HEAD") : head_of_pull_request(pull);
  if (found.is_of_checkout) found.branch = m_user->current_branch();

  // Once it is merged, the base branch holds the change itself.
  const bool is_merged = pull && !pull->merged_as.empty() && m_asked->base_ref.empty() &&
                         pull->head == found.head && has(pull->merged_as + "^");
  if (is_merged && pull->merged_as == pull->head) {
    throw bad_input(
        formatted("pull request {} is merged, and {} does not show where it began. Name a "
                  "base with --base-ref.",
                  pull->number, found.base));
  }
  const auto point = m_user->fork_point_from(
      is_merged ? pull->merged_as + "^" : found.base,
      found.is_of_checkout ? m_user->working_tree_parents() : repo::commit_list{found.head});
  found.merge_base = point.commit;
  found.commits_behind = is_merged ? 0 : point.commits_behind;
  if (pull && pull->head != found.head) {
    m_report->unknown.push_back(formatted(
        "The checkout is not at the head of pull request {0}, {1}, so its threads and checks are "
        "of other code. --pr {0} reviews that head.",
        pull->number, abbreviated(pull->head)));
  }
}
}  // namespace photofinish::review
