#pragma once

#include "repo/checkout.hpp"
#include "support/process.hpp"
#include "workspace/config.hpp"
#include "workspace/placeholders.hpp"

#include <optional>
#include <string>
#include <vector>

namespace photofinish::workspace {
/// One side's cached `source` and `build` folders.
class side_folder {
 public:
  /// `side_name` is for messages.
  side_folder(const repo::repository& user, fs::path folder, std::string side_name);

  const repo::checkout& checkout() const { return m_checkout; }
  fs::path source() const { return m_folder / "source"; }
  fs::path build_folder() const { return m_folder / "build"; }

  /// Puts a commit's files in place, and notes what that makes stale in the build.
  void move_to(const std::string& commit) const;

  /// Runs `require`, and `configure` unless that is still valid. CMake is asked to describe its
  /// targets.
  /// @throws cannot_finish, with the end of the log.
  void configure(const build_config& steps, const std::vector<suite_config>& suites,
                 const fs::path& log) const;

  /// Runs the `[build]` commands that these suites need, with their output in `log`.
  /// @throws cannot_finish, with the end of the log.
  void build(const build_config& steps, const std::vector<suite_config>& suites,
             const fs::path& log) const;

  /// Nothing if the suite's executable or working folder does not exist on this side.
  std::optional<command> command_for(const suite_config& suite) const;
  fs::path directory_of(const suite_config& suite) const;
  fs::path executable_of(const suite_config& suite) const;

 private:
  placeholders places() const;
  void forget_stale_settings(const std::string& recipe) const;
  void forget_stale_program(const suite_config& suite) const;
  void run_step(const char* step, const std::string& script, const fs::path& log) const;

  fs::path m_folder;
  std::string m_side_name;
  repo::checkout m_checkout;
};
}  // namespace photofinish::workspace
