#pragma once

#include "workspace/cmake_model.hpp"

#include <cstdint>

namespace photofinish::ab {
using target_list = std::vector<const workspace::cmake_target*>;

/// How a changed file bears on a suite, from least to most.
enum class reach : std::uint8_t {
  none,
  unknown,  // CMake does not say who reads it: a build file, data, a script, a plugin
  used,     // a dependency's source, or a header that can be included
  own,      // one of the program's sources
};

/// What CMake's targets say of a list of changed files.
class change_reach {
 public:
  /// `changed` is from `repository_root`. `model` outlives this.
  change_reach(const workspace::cmake_model& model, const fs::path& repository_root,
               std::vector<std::string> changed);

  /// For each changed file, on the suite that is built from `own`, and needs `also`.
  std::vector<reach> of(const target_list& own, const target_list& also) const;

  /// Those in the repository, from its root.
  std::vector<std::string> sources_of(const target_list& targets) const;

 private:
  std::optional<std::string> in_repository(const fs::path& path) const;
  const std::vector<reach>& of_alone(const workspace::cmake_target& target) const;

  const workspace::cmake_model* m_model;
  fs::path m_project_folder;  // CMake's top folder, from the repository's root
  std::vector<std::string> m_changed;
  std::vector<reach> m_least;  // on any suite
  mutable std::map<std::string, std::vector<reach>> m_by_target;
};
}  // namespace photofinish::ab
