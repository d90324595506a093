#include "review/gather/hub.hpp"

#include "repo/gh.hpp"
#include "review/code/lexer.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

#include <sstream>

namespace photofinish::review {
namespace {
constexpr std::size_t most_issues_read = 20;

// Old releases of `gh pr view` know neither threads nor closing issues. gh turns the pages.
constexpr const char* threads_query =
    "query=query($owner: String!, $name: String!, $number: Int!, $endCursor: String) {"
    " repository(owner: $owner, name: $name) { pullRequest(number: $number) {"
    " closingIssuesReferences(first: 100) { nodes { url } }"
    " reviewThreads(first: 100, after: $endCursor) { pageInfo { hasNextPage endCursor }"
    " nodes { path line originalLine isResolved isOutdated"
    " comments(first: 100) { totalCount nodes { author { login } body } } } } } } }";

/// GitHub leaves out, or gives null for, what is deleted or does not apply.
const json& part(const json& whole, word_list keys) {
  static const json nothing;
  const auto* found = &whole;
  for (const auto key : keys) {
    const auto inner = found->find(std::string(key));
    if (inner == found->end()) return nothing;
    found = &*inner;
  }
  return *found;
}

std::string text_at(const json& whole, word_list keys) {
  const auto& found = part(whole, keys);
  return found.is_string() ? found.get<std::string>() : "";
}

/// "changes requested", from the first of the keys that has a value.
std::string state_at(const json& whole, word_list keys) {
  std::string state;
  for (const auto key : keys) state = state.empty() ? lower_case(text_at(whole, {key})) : state;
  std::ranges::replace(state, '_', ' ');
  return state;
}

remark remark_in(const json& reply) {
  const auto author = text_at(reply, {"author", "login"});
  return {.author = author.empty() ? "ghost" : author, .body = text_at(reply, {"body"})};
}

std::vector<remark> remarks_in(const json& list) {
  std::vector<remark> found;
  for (const auto& one : list) {
    found.push_back(remark_in(one));
    found.back().verdict = state_at(one, {"state"});
  }
  return found;
}

thread thread_in(const json& reply) {
  thread found{.file = text_at(reply, {"path"}),
               .is_resolved = part(reply, {"isResolved"}) == true,
               .is_outdated = part(reply, {"isOutdated"}) == true,
               .comments = remarks_in(part(reply, {"comments", "nodes"}))};
  for (const char* key : {"originalLine", "line"}) {
    if (part(reply, {key}).is_number()) found.line = reply[key];
  }
  return found;
}

void read_details(const json& reply, pull_request& into) {
  into.title = text_at(reply, {"title"});
  into.opening = remark_in(reply);
  into.branch = text_at(reply, {"headRefName"});
  into.decision = state_at(reply, {"reviewDecision"});
  if (into.state == "open" && part(reply, {"isDraft"}) == true) into.state = "draft";
  into.reviews = remarks_in(part(reply, {"reviews"}));
  into.comments = remarks_in(part(reply, {"comments"}));
  for (const auto& one : part(reply, {"commits"})) {
    into.commits.push_back(
        {.sha = text_at(one, {"oid"}), .subject = text_at(one, {"messageHeadline"})});
  }
  for (const auto& one : part(reply, {"files"})) into.files.push_back(text_at(one, {"path"}));
  // Each is a check run or a commit status, whose keys differ.
  for (const auto& one : part(reply, {"statusCheckRollup"})) {
    into.checks.push_back({.name = text_at(one, {"name"}) + text_at(one, {"context"}),
                           .result = state_at(one, {"conclusion", "status", "state"}),
                           .url = text_at(one, {"detailsUrl"}) + text_at(one, {"targetUrl"})});
  }
}

std::string reference_text(const issue_reference& named, const project_address& home) {
  const auto& [host, name] = named.project;
  if (!host.empty() && host != home.host && !(home.host.empty() && host == "github.com")) {
    return named.project.text() + "#" + named.number;
  }
  return (lower_case(name) == lower_case(home.name) ? "" : name) + "#" + named.number;
}

std::vector<std::pair<std::string, std::string>> texts_that_name_issues(const request& asked,
                                                                        const report& known) {
  std::vector<std::pair<std::string, std::string>> texts;
  texts.emplace_back(join(asked.issues, " "), "--issue");
  if (known.pull_request)
    texts.emplace_back(join(known.pull_request->closes, " "), "the pull request");
  texts.emplace_back(known.range.branch, "the branch");
  for (const auto& one : known.commits) {
    texts.emplace_back(one.subject + "\n" + one.body, abbreviated(one.sha));
  }
  return texts;
}
}  // namespace

hub::hub(const request& asked, report& into)
    : m_asked(&asked),
      m_report(&into),
      m_unusable_because(asked.asks_github ? "" : "--offline was given") {
  if (!asked.asks_github)
    into.unknown.emplace_back("GitHub was not asked, since --offline was given.");
}

std::optional<std::string> hub::ask(const strings& arguments) {
  m_complaint = m_unusable_because;
  if (!m_unusable_because.empty()) return std::nullopt;
  try {
    auto reply = repo::gh(arguments);
    if (reply.status.succeeded()) return std::move(reply.output);
    m_complaint = "gh said: " + repo::complaint_in(reply);
    if (reply.status.code == repo::needs_login)
      m_unusable_because = "gh is not logged in; run 'gh auth login'";
    if (contains_any(m_complaint, {"error connecting", "dial tcp"})) {
      m_unusable_because = "gh cannot reach GitHub";
    }
  } catch (const bad_input&) {
    m_unusable_because = "gh is not installed";
  }
  if (!m_unusable_because.empty()) m_complaint = m_unusable_because;
  return std::nullopt;
}

std::string hub::pull_request_of_branch(const std::string& branch, const project_address& project) {
  if (branch.empty()) return "";
  // Left to itself, gh also finds a pull request from a fork, by where the branch was pushed.
  auto reply = m_asked->project.empty() ? ask({"pr", "view", "--json", "url"}) : std::nullopt;
  if (!reply && !project.name.empty()) {
    reply = ask({"pr", "view", "--json", "url", "--repo", project.text(), "--", branch});
  }
  if (reply) return text_at(json::parse(*reply, nullptr, false), {"url"});
  m_report->unknown.push_back(
      contains_any(m_complaint, {"no pull requests found"})
          ? formatted("The branch {} has no pull request.", branch)
          : formatted("Whether the branch has a pull request is unknown: {}", m_complaint));
  return "";
}

std::optional<repo::pull_request> hub::find_pull_request(const std::string& branch,
                                                         const project_address& project) {
  if (!m_asked->asks_github) return std::nullopt;
  auto reference = m_asked->pull_request;
  if (reference.empty()) reference = pull_request_named_by(branch);
  if (reference.empty()) reference = pull_request_of_branch(branch, project);
  if (reference.empty()) return std::nullopt;
  try {
    return repo::view_pull_request(reference, project.text());
  } catch (const interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    m_report->unknown.push_back(
        formatted("Pull request {} could not be read: {}", reference, error.what()));
    return std::nullopt;
  }
}

void hub::read_pull_request(const repo::pull_request& pull) {
  const char* ending = pull.merged_as.empty() ? "closed" : "merged";
  pull_request found{.number = pull.number,
                     .url = pull.url,
                     .state = pull.is_open ? "open" : ending,
                     .base_branch = pull.base_branch,
                     .head = pull.head};
  const std::string fields =
      "title,body,author,headRefName,isDraft,reviewDecision,reviews,comments,commits,files";
  auto reply = ask({"pr", "view", pull.url, "--json", fields + ",statusCheckRollup"});
  if (!reply) {
    // A token may read pull requests, and not their checks.
    const auto complaint = m_complaint;
    reply = ask({"pr", "view", pull.url, "--json", fields});
    m_report->unknown.push_back(formatted("The {} of {} could not be read: {}",
                                          reply ? "checks" : "description", pull.url, complaint));
    if (!reply) return;
  }
  read_details(json::parse(*reply, nullptr, false), found);
  read_threads(pull, found);
  m_report->pull_request = std::move(found);
}

void hub::read_threads(const repo::pull_request& pull, pull_request& into) {
  const auto names = split(pull.project, '/');
  const auto reply = ask({"api", "graphql", "--hostname", pull.host, "--paginate", "-f",
                          threads_query, "-f", "owner=" + names.at(0), "-f", "name=" + names.at(1),
                          "-F", formatted("number={}", pull.number)});
  try {
    if (!reply) throw cannot_finish(m_complaint);
    std::istringstream pages(*reply);
    for (json page; (pages >> std::ws).good();) {
      pages >> page;
      const auto& found = part(page, {"data", "repository", "pullRequest"});
      into.closes.clear();
      for (const auto& one : part(found, {"closingIssuesReferences", "nodes"})) {
        into.closes.push_back(text_at(one, {"url"}));
      }
      for (const auto& one : part(found, {"reviewThreads", "nodes"})) {
        const auto& added = into.threads.emplace_back(thread_in(one));
        if (part(one, {"comments", "totalCount"}) > added.comments.size()) {
          m_report->unknown.push_back(formatted("Only the first {} of a thread on {} were read.",
                                                counted(added.comments.size(), "comment"),
                                                added.file));
        }
      }
    }
  } catch (const interrupted&) {
    throw;
  } catch (const std::exception& error) {
    m_report->unknown.push_back(
        formatted("The review threads and closing issues could not be read: {}", error.what()));
  }
}

void hub::read_issue(const issue_reference& named, const project_address& home, issue& into) {
  // gh would send its token to whichever host a commit message names.
  if (split(into.reference, '/').size() > 2) {
    into.unread_because = "it is on another host";
    return;
  }
  const project_address project{home.host,
                                named.project.name.empty() ? home.name : named.project.name};
  strings arguments{"issue", "view", named.number, "--json",
                    "title,url,state,author,body,labels,comments"};
  if (!project.name.empty()) arguments.insert(arguments.end(), {"--repo", project.text()});
  const auto reply = ask(arguments);
  const auto found = json::parse(reply.value_or(""), nullptr, false);
  if (!found.is_object()) {
    into.unread_because = reply ? "gh's reply is not JSON" : m_complaint;
    return;
  }
  into.title = text_at(found, {"title"});
  into.url = text_at(found, {"url"});
  into.state = state_at(found, {"state"});
  into.opening = remark_in(found);
  into.comments = remarks_in(part(found, {"comments"}));
  for (const auto& label : part(found, {"labels"})) into.labels.push_back(text_at(label, {"name"}));
}

void hub::read_issues(const project_address& project) {
  auto& issues = m_report->issues;
  const auto& pull = m_report->pull_request;
  std::map<std::string, std::size_t> known;
  for (const auto& [text, where] : texts_that_name_issues(*m_asked, *m_report)) {
    for (const auto& named : references_in(text)) {
      const auto reference = reference_text(named, project);
      if (pull && reference == formatted("#{}", pull->number)) continue;
      const auto [entry, is_new] = known.try_emplace(lower_case(reference), issues.size());
      if (is_new) issues.push_back({.reference = reference});
      auto& found = issues[entry->second];
      if (found.named_by.empty() || found.named_by.back() != where) found.named_by.push_back(where);
      if (is_new && issues.size() <= most_issues_read) {
        read_issue(named, project, found);
      } else if (is_new) {
        found.unread_because = formatted("only the first {} are read", most_issues_read);
      }
    }
  }
  std::map<std::string, strings> unread;
  for (const auto& one : issues) unread[one.unread_because].push_back(one.reference);
  unread.erase("");
  for (const auto& [why, references] : unread) {
    m_report->unknown.push_back(formatted("{} could not be read: {}", join(references, ", "), why));
  }
}
}  // namespace photofinish::review
