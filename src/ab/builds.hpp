#pragma once

#include "ab/change.hpp"
#include "ab/results_folder.hpp"
#include "workspace/cache.hpp"
#include "workspace/side_folder.hpp"

namespace photofinish::ab {
using suite_list = std::vector<workspace::suite_config>;

/// Where each side of a change is built, and building it.
class builds {
 public:
  /// Puts the files in place, and runs nothing of the project's. Its arguments outlive it.
  /// @throws bad_input
  builds(const request& asked, const repo::repository& user, const workspace::cache& cache,
         change& raced);

  /// In a race against itself, the target's is both.
  const workspace::side_folder& of(results::side one) const;

  /// These throw cannot_finish, with the end of the log.
  void configure_target(const results_folder& folder) const;
  void build_target(const suite_list& suites, const results_folder& folder) const;
  void build_base(const suite_list& suites, const results_folder& folder) const;

 private:
  void build_side(results::side one, const suite_list& suites, const results_folder& folder) const;

  change* m_change;
  workspace::side_folder m_target;
  std::optional<workspace::side_folder> m_base;
};
}  // namespace photofinish::ab
