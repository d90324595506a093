#pragma once

#include "setup/draft.hpp"
#include "workspace/cmake_cache.hpp"
#include "workspace/cmake_model.hpp"

namespace photofinish::setup {
/// A build folder that lasts as long as this object.
class trial_build {
 public:
  explicit trial_build(fs::path repository_root);

  fs::path folder() const { return m_scratch.path() / "build"; }

  /// Runs a command as a race would, with the working tree as {source}. False if it fails.
  bool run_script(const std::string& script) const;

  /// From an empty cache, as base will be. What the project downloaded is kept.
  bool configure(const draft& settings) const;

  /// Of the last command, for an error message.
  std::string end_of_log() const;

  /// A failed run leaves the options that it came across.
  workspace::cmake_cache cache() const { return workspace::cmake_cache::of(folder()); }

 private:
  fs::path log() const { return m_scratch.path() / "log"; }

  fs::path m_root;
  temporary_folder m_scratch;
};
}  // namespace photofinish::setup
