#pragma once

#include "ab/build_places.hpp"
#include "ab/change.hpp"
#include "ab/results_folder.hpp"
#include "workspace/cache.hpp"
#include "workspace/side_folder.hpp"

namespace photofinish::ab {
using suite_list = std::vector<workspace::suite_config>;

/// Those that the configuration in that folder has too.
suite_list those_listed_in(const fs::path& source, suite_list suites);

/// Where each side of a change is built, and building it.
class builds {
 public:
  /// Puts the files in place, and runs nothing of the project's. Its arguments outlive it. Build
  /// folders that git does not ignore are taken out of the change.
  /// @throws bad_input
  builds(const request& asked, const repo::repository& user, const workspace::cache& cache,
         change& raced);

  /// In a race against itself, the target's is both.
  const workspace::side_folder& of(results::side one) const;

  /// These throw cannot_finish, with the end of the log.
  void configure_target(const results_folder& folder);
  void build_target(const suite_list& suites, const results_folder& folder);
  /// Leaves out what base lacks. It stops before building if the sides are configured unlike.
  void build_base(const suite_list& suites, const results_folder& folder);

  /// What a reader of the report should know of the builds so far.
  const std::vector<std::string>& warnings() const { return m_warnings; }
  const std::vector<std::string>& notes() const { return m_places.notes; }

 private:
  std::string snapshot() const;
  void take_builds_out_of_change();
  void prepare(results::side one);
  void announce(results::side one) const;
  void warn(const std::string& text);
  void warn_of_edits();
  void build_what_base_has(suite_list suites, const fs::path& log);
  void drop_target(suite_list& suites, const std::string& target);

  const request* m_asked;
  const repo::repository* m_user;
  const workspace::cache* m_cache;
  change* m_change;
  build_places m_places;
  workspace::side_folder m_target;
  std::optional<workspace::side_folder> m_base;
  results::per_side<bool> m_is_prepared{};
  std::vector<std::string> m_warnings;
};
}  // namespace photofinish::ab
