#pragma once

#include "workspace/cmake_model.hpp"
#include "workspace/config.hpp"

namespace photofinish::workspace {
/// A suite's `executable` that names several programs, with `*`, `?`, `[...]` and `**`.
class program_glob {
 public:
  static constexpr std::size_t most_programs = 5000;

  /// Nothing if it has no such character. Placeholders are not expanded first, so those in a
  /// folder's real name do not count.
  static std::optional<program_glob> of(const suite_config& suite);

  /// The folders before the first wildcard, with their placeholders.
  const fs::path& stem() const { return m_stem; }

  /// `path` starts below the stem. As in a shell, a wildcard passes over hidden names.
  bool matches(const fs::path& path) const;
  bool could_match_file(const std::string& name) const;

  /// Each is from `folder`, which is what the stem stands for on one side.
  /// @throws bad_input beyond `most_programs`.
  std::map<fs::path, const cmake_target*> targets_in(const fs::path& folder,
                                                     const cmake_model& model) const;
  std::vector<fs::path> programs_in(const fs::path& folder) const;

 private:
  void check_count(std::size_t programs) const;

  std::string m_text;
  fs::path m_stem;
  std::vector<std::string> m_parts;
};
}  // namespace photofinish::workspace
