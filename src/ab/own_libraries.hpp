#pragma once

#include "ab/builds.hpp"

#include <map>

namespace photofinish::ab {
/// The shared libraries that each side's build has made.
class own_libraries {
 public:
  struct of_a_side {
    std::vector<fs::path> folders;
    std::map<std::string, fs::path> made;
  };
  using of_both_sides = results::per_side<of_a_side>;

  explicit own_libraries(const builds& places);
  explicit own_libraries(of_both_sides sides) : m_sides(std::move(sides)) {}

  const of_both_sides& sides() const { return m_sides; }

  bool empty() const { return m_sides.base.made.empty() && m_sides.target.made.empty(); }

  /// Whether the file lies where that side was built.
  bool is_of(results::side one, const fs::path& file) const;

  /// @throws cannot_finish if the side loaded a stranger in place of one of its own, or one of the
  /// other side's.
  void check(const std::string& suite, results::side one,
             const std::vector<fs::path>& loaded) const;

 private:
  /// As photofinish.toml would.
  std::string folder_to_name(results::side one, const fs::path& library) const;

  of_both_sides m_sides;
};
}  // namespace photofinish::ab
