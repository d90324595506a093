#include "workspace/compiler_cache.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/cmake_cache.hpp"
#include "workspace/paths.hpp"

#include <algorithm>
#include <array>

namespace photofinish::workspace {
namespace {
// CMake reads these from the environment, unless the project or its cache sets them.
constexpr std::array launcher_names{"CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER",
                                    "CMAKE_CUDA_COMPILER_LAUNCHER"};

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

bool is_new(const fs::path& build_folder) {
  return !fs::exists(build_folder / "CMakeCache.txt") && !fs::exists(build_folder / "CMakeFiles");
}

/// ccache would take it for a variable, and fail.
bool has_a_dollar(const fs::path& path) { return path.string().find('$') != std::string::npos; }
}  // namespace

compiler_cache::compiler_cache(const build_config& steps, places given) {
  if (!steps.compiler_cache || steps.command.empty()) return;
  m_launchers = users_launchers(given.users_build);
  if (environment_variable("SCCACHE_BASEDIRS").empty()) {
    m_settings["SCCACHE_BASEDIRS"] = join({given.roots.begin(), given.roots.end()}, ":");
  }
  if (!has_a_dollar(given.files) && std::ranges::none_of(given.roots, has_a_dollar)) {
    adopt_ccache(steps, given);
  }
}

void compiler_cache::adopt_ccache(const build_config& steps, const places& given) {
  const auto shown = run_and_capture({.arguments = {"ccache", "--show-config"}});
  m_has_ccache = shown.status.succeeded();
  if (!m_has_ccache) return;

  bool has_a_file = false;
  for (const auto& line : split(shown.output, '\n')) {  // "(origin) name = value"
    const auto equals = line.find(" = ");
    if (line.starts_with("(default)") || equals == std::string::npos) continue;
    const auto name = line.rfind(' ', equals - 1) + 1;
    m_users_settings[line.substr(name, equals - name)] = line.substr(equals + 3);
    has_a_file = has_a_file || !line.starts_with("(environment)");
  }
  // Otherwise ccache goes by what nvcc preprocesses for one architecture, and would hand base the
  // target's object after a change to the code for the host or for another architecture.
  if (!m_users_settings.contains("depend_mode")) m_settings["CCACHE_DEPEND"] = "1";
  if (!m_launchers.empty() || names_a_cache(steps)) return;

  for (const char* name : launcher_names) m_launchers[name] = "ccache";
  for (const char* needed : {"depend_mode", "direct_mode", "run_second_cpp"}) {
    const auto theirs = m_users_settings.find(needed);
    if (theirs != m_users_settings.end() && theirs->second == "false") {
      m_launchers.erase("CMAKE_CUDA_COMPILER_LAUNCHER");
    }
  }
  // Moving its files would hide the user's file of settings from it, or part them from those that
  // the user's own builds will store.
  if (has_a_file || m_users_settings.contains("cache_dir")) return;
  if (given.builds_there && is_new(given.users_build)) return;
  m_settings["CCACHE_DIR"] = given.files;
  if (!m_users_settings.contains("max_size")) {
    m_settings["CCACHE_MAXSIZE"] = formatted("{}Mi", (given.cap >> 20U) / 4 + 1);
  }
}

environment_changes compiler_cache::shared(const fs::path& root) const {
  auto changes = m_settings;
  const auto theirs = m_users_settings.find("base_dir");
  const bool is_covered = theirs != m_users_settings.end() && !theirs->second.empty() &&
                          lies_within(theirs->second, root);
  if (m_has_ccache && !is_covered) changes["CCACHE_BASEDIR"] = root;
  return changes;
}

environment_changes compiler_cache::for_our_build(const fs::path& root) const {
  auto changes = shared(root);
  changes.insert(m_launchers.begin(), m_launchers.end());
  if (m_has_ccache && !m_users_settings.contains("hash_dir")) changes["CCACHE_NOHASHDIR"] = "1";
  return changes;
}

/// Without NOHASHDIR, by which the user's debug information could come to name our folder.
environment_changes compiler_cache::for_users_build(const fs::path& root,
                                                    const fs::path& build_folder) const {
  auto changes = shared(root);
  if (is_new(build_folder)) changes.insert(m_launchers.begin(), m_launchers.end());
  return changes;
}
}  // namespace photofinish::workspace
