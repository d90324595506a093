#pragma once

#include "repo/checkout.hpp"
#include "support/process.hpp"
#include "workspace/build_place.hpp"
#include "workspace/compiler_cache.hpp"
#include "workspace/config.hpp"
#include "workspace/placeholders.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace photofinish::workspace {
/// What `{targets}` stands for.
std::vector<std::string> targets_of(const std::vector<suite_config>& suites);

/// One side's source and build folders. Both are in the cache, unless its place says otherwise.
class side_folder {
 public:
  /// `side_name` is for messages.
  side_folder(const repo::repository& user, fs::path folder, std::string side_name,
              build_place place = {});

  const repo::checkout& checkout() const { return m_checkout; }
  fs::path source() const;
  fs::path build_folder() const;
  bool is(build_place::kind wanted) const { return m_place.is == wanted; }
  /// Whether we configure and build it from nothing but a commit.
  bool is_ours() const { return is(build_place::kind::cached) || is(build_place::kind::lent); }

  void use(compiler_cache objects) { m_objects = std::move(objects); }

  /// Puts a commit's files in place, and notes what that makes stale in the build.
  /// The user's own files are never moved.
  void move_to(const std::string& commit) const;
  /// The same for its submodules, which may have to be fetched. Returns what went wrong.
  std::vector<std::string> place_submodules(const std::string& commit) const;

  /// Runs `require`, and `configure` unless that is still valid. CMake is asked to describe its
  /// targets.
  /// @throws cannot_finish, with the end of the log.
  void configure(const build_config& steps, const std::vector<suite_config>& suites,
                 const fs::path& log) const;

  /// Once it is configured, builds what these suites need, with the output in `log`.
  /// @throws cannot_finish, with the end of the log.
  void build(const build_config& steps, const std::vector<suite_config>& suites,
             const fs::path& log) const;

  /// For a plain command, which has no executable to show that by its absence.
  void mark_as_lacking(const suite_config& suite) { m_lacking.insert(suite.name); }

  /// Nothing if the suite, its executable or its working folder does not exist on this side.
  std::optional<command> command_for(const suite_config& suite) const;
  fs::path directory_of(const suite_config& suite) const;
  fs::path executable_of(const suite_config& suite) const;
  /// The executable, or else the program under {build} that the command starts with, if it does.
  std::optional<fs::path> program_of(const suite_config& suite) const;

 private:
  placeholders places() const;
  environment_changes build_environment() const;
  std::string recipe_of(const build_config& steps) const;
  void note(const repo::file_changes& changes) const;
  void configure_ours(const build_config& steps, const std::vector<suite_config>& suites,
                      const std::string& script, const fs::path& log) const;
  void configure_users(const build_config& steps, const std::string& script,
                       const fs::path& log) const;
  void forget_stale_settings(const std::string& recipe) const;
  void forget_stale_program(const suite_config& suite) const;
  void run_step(const char* step, const std::string& script, const fs::path& log) const;

  fs::path m_folder;
  std::string m_side_name;
  repo::checkout m_checkout;
  build_place m_place;
  compiler_cache m_objects;
  std::set<std::string> m_lacking;
};
}  // namespace photofinish::workspace
