#pragma once

#include "review/gather/benchmark_sources.hpp"
#include "review/report.hpp"
#include "workspace/review_config.hpp"

namespace photofinish::review {
/// The code under review, for the checks and the questions to read.
class change {
 public:
  /// `to` is a commit with the uncommitted work, if that is reviewed.
  /// @throws bad_input if its photofinish.toml is faulty.
  change(const repo::git& reader, const std::string& from, const std::string& to);

  repo::git git;
  tree base;
  tree head;
  workspace::whole_config config;
  std::vector<changed_file> files;

  /// Null if the change leaves it alone.
  const changed_file* find(const std::string& path) const;
  /// Those of either side.
  std::set<std::string> matching(const strings& globs) const;
  role role_of(const std::string& path) const;

  /// These give an empty source for a side that has no such code.
  const source& before(const changed_file& file);
  const source& after(const changed_file& file);

  const benchmark_sources& old_benchmarks();
  const benchmark_sources& new_benchmarks();

 private:
  std::optional<benchmark_sources> m_old_benchmarks;
  std::optional<benchmark_sources> m_new_benchmarks;
  std::map<std::string, std::size_t> m_index;
  std::map<std::string, role> m_configured_roles;
};

}  // namespace photofinish::review
