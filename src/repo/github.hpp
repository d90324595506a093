#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// GitHub, through the `gh` program, which alone handles the token.
namespace photofinish::repo {
struct pull_request {
  std::uint64_t number = 0;
  std::string url;
  std::string host;
  std::string project;  // OWNER/NAME of the repository that it is meant for
  std::string author;
  bool is_open = true;
  std::string base_branch;
  std::string head;
  std::string merged_as;  // the commit on the base branch; empty unless it was merged
  std::vector<std::string> labels;

  bool has_label(const std::string& name) const;
};

/// From "12", "#12" or a pull request's URL, the number or the URL without a tab or an anchor.
/// @throws bad_input
std::string pull_request_reference(const std::string& typed);

/// A bare number belongs to `upstream`, or else to the repository that gh finds for this folder.
/// @throws bad_input if gh is missing or logged out, or there is no such pull request;
///         cannot_finish if GitHub does not answer.
pull_request view_pull_request(const std::string& reference, const std::string& upstream = "");

/// Replaces the latest comment of gh's own user that starts with `marker`, or else adds one.
/// Gives its URL.
/// @throws cannot_finish
std::string keep_one_comment(const pull_request& on, const std::string& marker,
                             const std::string& body);
}  // namespace photofinish::repo
