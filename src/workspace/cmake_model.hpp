#pragma once

#include "support/files.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::workspace {
/// Every path here is absolute, and has no `.` or `..` in it.
struct cmake_target {
  std::string name;
  std::string type;  // EXECUTABLE, SHARED_LIBRARY, STATIC_LIBRARY, OBJECT_LIBRARY, UTILITY, ...
  fs::path folder;   // of the CMakeLists.txt that defines it
  fs::path file;     // what it builds; empty for a UTILITY
  std::vector<fs::path> sources;
  std::vector<fs::path> include_folders;
  std::vector<std::string> languages;
  std::vector<std::string> link_libraries;  // as the linker gets them: paths and -l flags
  std::vector<std::string> dependencies;    // the names of other targets

  bool is_executable() const { return type == "EXECUTABLE"; }
};

/// The targets of a build folder, as CMake's file API described them when it last ran there.
/// A target's description is read when it is first needed.
class cmake_model {
 public:
  /// Makes CMake write the description whenever it next runs in that folder.
  static void ask_for(const fs::path& build_folder);

  /// Nothing if CMake left no description there. Of a build with several configurations, Release
  /// is described.
  /// @throws cannot_finish if a description is damaged; so may the members below.
  static std::optional<cmake_model> of(const fs::path& build_folder);

  const fs::path& source_folder() const { return m_source_folder; }
  const fs::path& build_folder() const { return m_build_folder; }

  /// Null if there is none. These pointers live as long as the model.
  const cmake_target* find(const std::string& name) const;
  const cmake_target* maker_of(const fs::path& program) const;

  /// By name. These read every description.
  std::vector<const cmake_target*> targets() const;
  std::vector<const cmake_target*> executables() const;

  /// `start`, then all that it depends on, directly or not.
  std::vector<const cmake_target*> with_dependencies(const cmake_target& start) const;

 private:
  cmake_target read_target(const fs::path& file) const;

  fs::path m_source_folder;
  fs::path m_build_folder;
  std::map<std::string, fs::path> m_description_files;  // by name
  std::map<std::string, std::string> m_names;           // by CMake's id
  mutable std::map<std::string, cmake_target> m_read;
};
}  // namespace photofinish::workspace
