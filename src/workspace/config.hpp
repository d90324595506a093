#pragma once

#include "repo/repository.hpp"
#include "support/files.hpp"
#include "workspace/thresholds.hpp"

#include <map>
#include <string>
#include <string_view>
#include <vector>

/// photofinish.toml, which docs/configuration.md describes. An empty string is an absent key.
namespace photofinish::workspace {
inline constexpr const char* config_name = "photofinish.toml";

struct build_config {
  std::string require;
  std::string configure;
  std::string command;
  std::string directory;  // the user's own build folder, from the repository's root
  bool compiler_cache = true;
};

struct suite_config {
  std::string name;
  std::string executable;  // exactly one of these two is set
  std::string command;
  std::vector<std::string> args;
  std::map<std::string, std::string> env;
  std::string cwd;
  std::vector<std::string> targets;
  std::vector<std::string> paths;
  std::vector<std::string> sources;  // the benchmark's own
  std::vector<std::string> skim;
  threshold_rules thresholds;
  bool gpu = true;

  // No key: a pull request adds it, so it has no bearing on the other suites.
  bool is_proposed = false;

  // No keys: these describe a suite that stands for one match of another's glob.
  std::string glob_name;
  bool is_only_on_base = false;
};

struct config {
  std::string base;
  std::string upstream;
  std::string accept_label;
  build_config build;
  std::vector<suite_config> suites;

  /// Where work that builds on `parents` left the branch that it is meant for.
  /// @throws bad_input
  repo::fork_point fork_point_of(const repo::repository& user,
                                 const repo::commit_list& parents) const {
    return base.empty() ? user.fork_point_from_main(upstream, parents)
                        : user.fork_point_from(base, parents);
  }
};

/// These throw bad_input, naming the line and the cause.
config parse_config(std::string_view text);
config read_config(const fs::path& source_folder);
}  // namespace photofinish::workspace
