#include "repo/github.hpp"

#include "repo/gh.hpp"
#include "repo/git.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/pattern.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <sstream>

namespace photofinish::repo {
captured gh(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "gh");
  // With these, gh would colour its JSON.
  auto result = run_and_capture(
      {.arguments = arguments,
       .environment = {{"GH_FORCE_TTY", std::nullopt}, {"CLICOLOR_FORCE", std::nullopt}}});
  if (result.status.start_error != 0) {
    throw bad_input(
        formatted("pull requests need the GitHub CLI, but gh {}. Install it, then run "
                  "'gh auth login'.",
                  result.status.describe()));
  }
  return result;
}

std::string complaint_in(const captured& reply) {
  const auto words = trimmed(reply.errors);
  return words.empty() ? "it " + reply.status.describe() : shortened(words, 1000);
}

namespace {
using strings = std::vector<std::string>;

std::string api(const pull_request& about, strings arguments) {
  const auto path = arguments.front();
  arguments.insert(arguments.begin(), "api");
  arguments.insert(arguments.end(), {"--hostname", about.host});
  auto reply = gh(arguments);
  if (reply.status.succeeded()) return std::move(reply.output);
  throw cannot_finish(formatted("gh api {} failed: {}", path, complaint_in(reply)));
}

/// "https:", "", host, owner, name, "pull" and the number; nothing if it is no such URL.
strings parts_of_url(const std::string& url) {
  const auto page = url.substr(0, url.find_first_of("?#"));
  if (!whole_name_matcher(
          "https?://[A-Za-z0-9.:-]+(/[A-Za-z0-9._-]+){2}/pull/[1-9][0-9]{0,8}(/.*)?")(page)) {
    return {};
  }
  auto parts = split(page, '/');
  parts.resize(7);
  return parts;
}

pull_request pull_request_in(const json& reply) {
  pull_request found{.number = reply.at("number"),
                     .url = reply.at("url"),
                     .author = reply.value(json::json_pointer("/author/login"), ""),
                     .is_open = reply.at("state") == "OPEN",
                     .base_branch = reply.at("baseRefName"),
                     .head = reply.at("headRefOid")};
  if (reply.at("state") == "MERGED") found.merged_as = reply.at("mergeCommit").at("oid");
  for (const auto& label : reply.at("labels")) found.labels.push_back(label.at("name"));

  const auto parts = parts_of_url(found.url);
  if (parts.empty() || !is_whole_hash(found.head) ||
      !(found.merged_as.empty() || is_whole_hash(found.merged_as))) {
    throw cannot_finish("gh's reply has no usable URL or commit");
  }
  found.host = parts[2];
  found.project = parts[3] + "/" + parts[4];
  return found;
}

[[noreturn]] void explain_failed_view(const std::string& reference, const captured& reply) {
  const auto complaint = complaint_in(reply);
  if (complaint.find("Could not resolve to") != std::string::npos ||
      complaint.find("git remotes") != std::string::npos) {
    throw bad_input(formatted("gh finds no pull request {}: {}", reference, complaint));
  }
  // Only now, since the status also fails for hosts that do not matter here. It is never shown.
  if (reply.status.code == needs_login || !gh({"auth", "status"}).status.succeeded()) {
    throw bad_input(formatted(
        "gh is not logged in, or cannot reach GitHub. Run 'gh auth login', or in CI set GH_TOKEN. "
        "It said: {}",
        complaint));
  }
  throw cannot_finish(formatted("gh could not view pull request {}: {}", reference, complaint));
}

std::string own_login(const pull_request& about) {
  try {
    return json::parse(api(about, {"user"})).at("login");
  } catch (const interrupted&) {
    throw;
  } catch (const cannot_finish&) {
    // An app's token, like that of GitHub Actions, is no user's. GraphQL still names its bot.
    const auto reply = api(about, {"graphql", "-f", "query=query { viewer { login } }"});
    return json::parse(reply).at("data").at("viewer").at("login");
  }
}

std::optional<std::uint64_t> own_comment(const pull_request& on, const std::string& marker) {
  // Depending on its release, gh joins the pages' lists or prints one after another.
  std::istringstream pages(
      api(on, {formatted("repos/{}/issues/{}/comments", on.project, on.number), "--paginate"}));
  std::map<std::string, std::uint64_t> latest_by_author;
  for (json page; (pages >> std::ws).good();) {
    pages >> page;
    for (const auto& comment : page) {
      if (!comment.value("body", "").starts_with(marker) || comment.at("user").is_null()) continue;
      latest_by_author[comment.at("user").at("login")] = comment.at("id");
    }
  }
  if (latest_by_author.empty()) return std::nullopt;
  const auto own = latest_by_author.find(own_login(on));
  return own == latest_by_author.end() ? std::nullopt : std::optional(own->second);
}

[[noreturn]] void reject_reply(const json::exception& error) {
  throw cannot_finish(formatted("gh's reply is not what GitHub documents: {}", error.what()));
}
}  // namespace

bool pull_request::has_label(const std::string& name) const {
  return std::ranges::count(labels, lower_case(name), lower_case) > 0;
}

std::string pull_request_reference(const std::string& typed) {
  if (whole_name_matcher("#?[1-9][0-9]{0,8}")(typed)) {
    return typed.substr(typed.starts_with('#') ? 1 : 0);
  }
  if (const auto parts = parts_of_url(typed); !parts.empty()) return join(parts, "/");
  throw bad_input(formatted(
      "'{}' is neither a pull request's number nor its URL, like https://HOST/OWNER/NAME/pull/12",
      typed));
}

pull_request view_pull_request(const std::string& reference, const std::string& upstream) {
  strings arguments{"pr", "view", reference, "--json",
                    "number,url,author,state,baseRefName,headRefOid,mergeCommit,labels"};
  if (!upstream.empty() && parts_of_url(reference).empty()) {
    arguments.insert(arguments.end(), {"--repo", upstream});
  }
  const auto reply = gh(arguments);
  if (!reply.status.succeeded()) explain_failed_view(reference, reply);
  try {
    return pull_request_in(json::parse(reply.output));
  } catch (const json::exception& error) {
    reject_reply(error);
  }
}

std::string keep_one_comment(const pull_request& on, const std::string& marker,
                             const std::string& body) {
  try {
    const auto earlier = own_comment(on, marker);
    const auto path = earlier ? formatted("repos/{}/issues/comments/{}", on.project, *earlier)
                              : formatted("repos/{}/issues/{}/comments", on.project, on.number);
    const temporary_folder scratch;
    const auto request = scratch.path() / "comment.json";
    write_file(request, json_text({{"body", body}}));
    return json::parse(api(on, {path, "--method", earlier ? "PATCH" : "POST", "--input", request}))
        .value("html_url", on.url);
  } catch (const json::exception& error) {
    reject_reply(error);
  }
}
}  // namespace photofinish::repo
