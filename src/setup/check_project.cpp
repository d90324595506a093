#include "audit/folder_fit.hpp"
#include "repo/repository.hpp"
#include "setup/checks.hpp"
#include "setup/trial_build.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/config.hpp"

#include <algorithm>
#include <set>

namespace photofinish::setup {
namespace {
using enum severity;
using workspace::config;

finding check_base(const repo::repository& user, const config& settings) {
  try {
    const auto point = settings.fork_point_of(user, user.working_tree_parents());
    return {"base", ok, formatted("{} at {}.", point.branch, abbreviated(point.commit))};
  } catch (const bad_input& error) {
    return {"base", problem, error.what(),
            "Fetch the branch that your work is meant for, and name it as 'base'."};
  }
}

finding check_requirement(const repo::repository& user, const std::string& script) {
  const trial_build scratch(user.root());
  if (scratch.run_script(script)) return {"build.require", ok, "It holds."};
  return {
      "build.require", problem,
      std::string(trimmed(formatted("This fails: {} {}", script, trimmed(scratch.end_of_log())))),
      "Enter the environment that the project is built in."};
}

/// The program that a command starts with, unless the build or the shell has a say in which it is.
std::string first_program(const std::string& script) {
  const std::string line(trimmed(script));
  const auto word = line.substr(0, line.find_first_of(" \t\n;&|"));
  return word.find_first_of("/={}$()<>\"'`#\\") == std::string::npos ? word : "";
}

void check_programs(const config& settings, findings& found) {
  std::set<std::string> programs{first_program(settings.build.configure),
                                 first_program(settings.build.command)};
  if (settings.build.configure.starts_with("cmake ")) {
    if (settings.build.configure.find("Ninja") != std::string::npos) programs.insert("ninja");
    if (settings.build.configure.find("Makefiles") != std::string::npos) programs.insert("make");
  }
  for (const auto& suite : settings.suites) {
    if (!suite.env.contains("PATH")) programs.insert(first_program(suite.command));
  }
  programs.erase("");
  std::vector<std::string> missing;
  std::ranges::remove_copy_if(programs, std::back_inserter(missing), is_on_path);
  if (!missing.empty()) {
    found.push_back({"programs", problem, formatted("Not on the PATH: {}.", join(missing, ", ")),
                     "Install them, or enter the environment that has them."});
  } else if (!programs.empty()) {
    found.push_back(
        {"programs", ok, formatted("Found {}.", join({programs.begin(), programs.end()}, ", "))});
  }
}

void check_paths(const repo::repository& user, const config& settings, findings& found) {
  std::map<std::string, std::string> suite_of;
  for (const auto& suite : settings.suites) {
    for (const auto& glob : suite.paths) suite_of.emplace(glob, suite.name);
    for (const auto& glob : suite.sources) suite_of.emplace(glob, suite.name);
  }
  std::vector<std::string> idle;
  for (const auto& [glob, suite] : suite_of) {
    if (!user.commands().attempt({"ls-files", "--cached", "--others", "--exclude-standard",
                                  "--error-unmatch", "--", ":(glob)" + glob})) {
      idle.push_back(formatted("{} (suite {})", glob, suite));
    }
  }
  if (!idle.empty()) {
    found.push_back({"paths", warning, formatted("No file matches {}.", join(idle, ", ")),
                     "Write them from the repository's root; only ** crosses folders."});
  } else if (!suite_of.empty()) {
    found.push_back({"paths", ok, "Each matches a file."});
  }
}

void check_build_folder(const repo::repository& user, const workspace::build_config& steps,
                        findings& found) {
  const auto& folder = steps.directory;
  if (folder.empty()) return;
  const auto conflict = audit::conflict_with_command(
      workspace::cmake_cache::of(user.root() / folder), steps.configure);
  if (!conflict.empty()) {
    found.push_back({"build.directory", warning,
                     formatted("Races cannot reuse {}: {}.", folder, conflict),
                     "Make them agree, or the target is built in the cache."});
  }
  if (fs::is_directory(user.root() / folder)) return;
  found.push_back({"build.directory", warning,
                   formatted("{} does not exist, so there is no build to reuse.", folder),
                   "Name your build folder there, or remove the key."});
}
}  // namespace

project_checks check_project() {
  std::optional<repo::repository> user;
  try {
    user.emplace(fs::current_path());
  } catch (const std::runtime_error&) {
    return {{{"configuration", warning, "This is no git repository, so none was checked.",
              "Run this in your project. Elsewhere, only ab --executables can race."}}};
  }
  if (!fs::exists(user->root() / workspace::config_name)) {
    return {{{"configuration", problem,
              formatted("{} has no {}.", user->root().string(), workspace::config_name),
              "For a CMake project, run: photofinish init"}}};
  }
  config settings;
  try {
    settings = workspace::read_config(user->root());
  } catch (const bad_input& error) {
    return {{{"configuration", problem, error.what(),
              "Mend that, or start again with: photofinish init --force"}}};
  }
  findings found{
      {"configuration", ok,
       formatted("{} has {}.", workspace::config_name, counted(settings.suites.size(), "suite"))},
      check_base(*user, settings)};
  if (!settings.build.require.empty()) {
    found.push_back(check_requirement(*user, settings.build.require));
  }
  check_programs(settings, found);
  check_paths(*user, settings, found);
  check_build_folder(*user, settings.build, found);
  return {.found = std::move(found),
          .needs_gpu = std::ranges::any_of(settings.suites, &workspace::suite_config::gpu)};
}
}  // namespace photofinish::setup
