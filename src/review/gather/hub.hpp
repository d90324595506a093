#pragma once

#include "repo/github.hpp"
#include "review/gather/references.hpp"
#include "review/review.hpp"

namespace photofinish::review {
/// Reads GitHub through gh. What it cannot read is said in the report, and is never an error.
class hub {
 public:
  /// Both outlive it.
  hub(const request& asked, report& into);

  /// The pull request that was asked for, or else the branch's.
  std::optional<repo::pull_request> find_pull_request(const std::string& branch,
                                                      const project_address& project);
  void read_pull_request(const repo::pull_request& pull);

  /// Those that the request, the pull request, the commits and the branch name.
  void read_issues(const project_address& project);

 private:
  /// Nothing if gh fails, and then `m_complaint` says why.
  std::optional<std::string> ask(const strings& arguments);
  std::string pull_request_of_branch(const std::string& branch, const project_address& project);
  void read_threads(const repo::pull_request& pull, pull_request& into);
  void read_issue(const issue_reference& named, const project_address& home, issue& into);

  const request* m_asked;
  report* m_report;
  std::string m_unusable_because;
  std::string m_complaint;
};
}  // namespace photofinish::review
