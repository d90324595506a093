#pragma once

#include "review/benchmark/program.hpp"
#include "review/code/preprocessor.hpp"
#include "review/gather/tree.hpp"

namespace photofinish::review {
/// The files of one commit that are benchmarks, or that help them.
class benchmark_sources {
 public:
  /// `files` outlives it.
  explicit benchmark_sources(tree& files);

  const std::set<std::string>& paths() const { return m_paths; }
  bool registers_benchmarks(const std::string& path) const;

  /// The outermost of these files that include `path`, directly or not; or else itself, if it is
  /// one of them.
  std::set<std::string> programs_with(const std::string& path) const;

  /// Calls `use` with the file and its helpers as one program. If it is past a limit, the tree's
  /// refusals say so instead.
  void read(const std::string& path, const std::function<void(const program&)>& use) const;

 private:
  std::vector<std::string> includers_of(const std::string& path) const;

  tree* m_files;
  std::set<std::string> m_paths;
};
}  // namespace photofinish::review
