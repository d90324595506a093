#pragma once

#include "ab/builds.hpp"
#include "bisect/bisect.hpp"

namespace photofinish::bisect {
/// A commit could not be built, fetched or vetted.
struct unfit_commit : cannot_finish {
  unfit_commit(const std::string& cause, std::string results)
      : cannot_finish(cause), folder(std::move(results)) {}

  std::string folder;
};

/// Builds and races one pair of commits after another, under one configuration and one budget. It
/// holds the cache's lock, so a side that stays at its commit need not be built again.
class track {
 public:
  /// `user` outlives it. The configuration is that of the commit `ends.target`.
  /// @throws bad_input
  track(const request& asked, const repo::repository& user,
        const results::per_side<std::string>& ends);

  const workspace::config& config() const { return m_config; }
  double seconds_raced() const { return m_seconds_raced; }

  /// Takes at most `share` of what is left of the budget, and saves the race as `ab` does.
  /// @throws unfit_commit, bad_input, or cannot_finish if it is interrupted or has no budget left.
  compare::comparison race(ab::request asked, const results::per_side<std::string>& commits,
                           double share = 1);

 private:
  const workspace::cache& cache() const { return m_fetched ? *m_fetched : m_cache; }
  std::vector<race::entry> prepare(const ab::request& asked, const ab::change& raced,
                                   ab::builds& places, ab::results_folder& folder,
                                   compare::comparison& heading);
  void fetch(const std::string& commit, const fs::path& build, const fs::path& log) const;

  const repo::repository* m_user;
  std::string m_good;
  std::string m_fetch;
  workspace::cache m_cache;
  /// Inside the other, so that fetching costs none of `ab`'s incremental builds.
  std::optional<workspace::cache> m_fetched;
  workspace::config m_config;
  race::gpu_guard m_guard;
  results::per_side<std::string> m_built;
  std::uint64_t m_races = 0;
  double m_seconds_raced = 0;
};
}  // namespace photofinish::bisect
