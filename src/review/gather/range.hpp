#pragma once

#include "repo/github.hpp"
#include "repo/repository.hpp"
#include "review/gather/references.hpp"
#include "review/review.hpp"
#include "workspace/config.hpp"

namespace photofinish::review {
/// Finds which commits are under review, fetching what it may.
class range_finder {
 public:
  /// All four outlive it.
  range_finder(const request& asked, const repo::repository& user, const workspace::config& config,
               report& into);

  /// Where the work is meant to go, as far as is known without a pull request.
  project_address likely_project() const;

  /// Fills in the report's `range` and `fetched`.
  /// @throws bad_input if there is no base or merge base, or a pull request's head cannot be had.
  void find(const std::optional<repo::pull_request>& pull);

 private:
  std::string usual_base() const;
  /// Empty if the ref is not a remote's branch.
  std::string remote_of(const std::string& ref) const;
  std::string remote_for(const std::optional<repo::pull_request>& pull) const;
  std::string base_for(const std::optional<repo::pull_request>& pull) const;
  bool has(const std::string& ref) const;
  bool fetch(const std::string& remote, const std::string& refspec, const std::string& what);
  void fetch_base(const std::string& base);
  std::string head_of_pull_request(const std::optional<repo::pull_request>& pull);

  const request* m_asked;
  const repo::repository* m_user;
  const workspace::config* m_config;
  report* m_report;
  repo::git m_git;
  strings m_remotes;
  std::string m_usual_base;
};
}  // namespace photofinish::review
