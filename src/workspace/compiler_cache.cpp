#include "workspace/compiler_cache.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/cmake_cache.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace photofinish::workspace {
namespace {
// CMake reads these from the environment, unless the project or its cache sets them.
constexpr std::array launcher_names{"CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER",
                                    "CMAKE_CUDA_COMPILER_LAUNCHER"};

// ccache runs the compiler through this, and so leaves the side's root out of its hash.
constexpr const char* wrapper_text = R"(#!/bin/sh
map="-fmacro-prefix-map=$CCACHE_BASEDIR/=../"
case ${1##*/} in *nvcc*) exec "$@" -Xcompiler "\"$map\"" ;; esac
exec "$@" "$map"
)";

/// Those of ccache's settings that are not its defaults.
struct users_settings {
  explicit users_settings(const std::string& shown) {
    for (const auto& line : split(shown, '\n')) {  // "(origin) name = value"
      const auto equals = line.find(" = ");
      if (line.starts_with("(default)") || equals == std::string::npos) continue;
      const auto name = line.rfind(' ', equals - 1) + 1;
      values[line.substr(name, equals - name)] = line.substr(equals + 3);
      has_a_file = has_a_file || !line.starts_with("(environment)");
    }
  }

  bool has(const char* name) const { return values.contains(name); }
  bool allow_depend_mode() const {
    return std::ranges::none_of(
        std::array{"depend_mode", "direct_mode", "run_second_cpp"},
        [&](const char* name) { return has(name) && values.at(name) == "false"; });
  }

  std::map<std::string, std::string> values;
  bool has_a_file = false;
};

environment_changes users_launchers(const fs::path& build_folder) {
  const auto remembered = build_folder.empty() ? cmake_cache{} : cmake_cache::of(build_folder);
  environment_changes launchers;
  for (const char* name : launcher_names) {
    auto launcher = environment_variable(name);
    if (launcher.empty()) launcher = remembered.value(name);
    if (!launcher.empty()) launchers[name] = launcher;
  }
  return launchers;
}

/// sccache's name holds ccache's.
bool names_a_cache(const build_config& steps) {
  const auto text = steps.configure + steps.command + environment_variable("CC") +
                    environment_variable("CXX") + environment_variable("CUDACXX");
  return text.find("ccache") != std::string::npos;
}

/// A script or a command may change its folder before it starts a program.
bool runs_in_the_source_folder(const suite_config& suite) {
  return suite.cwd.empty() && (suite.executable + suite.command).starts_with("{build}/") &&
         suite.command.find_first_of(";&|`(\n") == std::string::npos;
}

bool has_any_of(const fs::path& path, const char* characters) {
  return path.string().find_first_of(characters) != std::string::npos;
}

bool compilers_can_map_paths(const cmake_cache& build) {
  const auto can_map = [&](const char* name) {
    const auto compiler = build.value(name);
    return compiler.empty() || run_and_capture({.arguments = {compiler, "-fmacro-prefix-map=a=b",
                                                              "-E", "-x", "c", "/dev/null"}})
                                   .status.succeeded();
  };
  return std::ranges::all_of(
      std::array{"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_CUDA_HOST_COMPILER"}, can_map);
}
}  // namespace

compiler_cache::compiler_cache(const config& settings, const places& given) {
  if (!settings.build.compiler_cache || settings.build.command.empty()) return;
  m_for_ours = users_launchers(given.users_build);
  const auto shown = run_and_capture({.arguments = {"ccache", "--show-config"}});
  // ccache would take a dollar for a variable, and fail.
  if (!shown.status.succeeded() || has_any_of(given.folder, "$")) return;
  const users_settings theirs(shown.output);

  // Otherwise ccache goes by what nvcc preprocesses for one architecture, and would hand back the
  // old object after a change to the code for the host or for another architecture.
  if (!theirs.has("depend_mode")) m_for_all["CCACHE_DEPEND"] = "1";
  // In that mode a base_dir lets a build have objects with another tree's absolute paths.
  m_for_all["CCACHE_BASEDIR"] = "";

  if (theirs.allow_depend_mode() && !theirs.has("prefix_command") &&
      !theirs.has("extra_files_to_hash") && !has_any_of(given.folder, "=,:\"`\\") &&
      std::ranges::all_of(settings.suites, runs_in_the_source_folder)) {
    m_wrapper = given.folder / "tools/photofinish-compile";
    write_file(m_wrapper, wrapper_text);
    fs::permissions(m_wrapper, fs::perms::owner_all);
  }
  if (!m_for_ours.empty() || names_a_cache(settings.build)) return;

  for (const char* name : launcher_names) m_for_ours[name] = "ccache";
  if (!theirs.allow_depend_mode()) m_for_ours.erase("CMAKE_CUDA_COMPILER_LAUNCHER");
  // Moving its files would hide the user's file of settings from it.
  if (theirs.has_a_file || theirs.has("cache_dir")) return;
  m_for_ours["CCACHE_DIR"] = given.folder / "ccache";
  if (!theirs.has("max_size")) {
    m_for_ours["CCACHE_MAXSIZE"] = formatted("{}Mi", (given.cap >> 20U) / 4 + 1);
  }
}

environment_changes compiler_cache::for_our_build(const fs::path& root,
                                                  const fs::path& build_folder) const {
  auto changes = m_for_all;
  changes.insert(m_for_ours.begin(), m_for_ours.end());
  const auto build = cmake_cache::of(build_folder);
  if (!may_share() || build.entries.empty() || !compilers_can_map_paths(build)) return changes;

  changes["CCACHE_BASEDIR"] = root;
  changes["CCACHE_NOHASHDIR"] = "1";
  changes["CCACHE_EXTRAFILES"] = m_wrapper;  // so no other build is given these objects
  changes["CCACHE_PREFIX"] = m_wrapper;
  if (has_any_of(m_wrapper, " ")) {  // where ccache would split it
    changes["CCACHE_PREFIX"] = m_wrapper.filename();
    changes["PATH"] = environment_variable("PATH") + ":" + m_wrapper.parent_path().string();
  }
  return changes;
}
}  // namespace photofinish::workspace
