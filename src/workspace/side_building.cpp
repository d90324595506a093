// The members of side_folder that change its files and run its build.
#include "repo/submodule.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "workspace/build_files.hpp"
#include "workspace/cmake_cache.hpp"
#include "workspace/cmake_model.hpp"
#include "workspace/paths.hpp"
#include "workspace/program_glob.hpp"
#include "workspace/side_folder.hpp"

#include <algorithm>

namespace photofinish::workspace {
namespace {
using kind = build_place::kind;

// What a side's build still owes is kept on disk, so that an interrupted race forgets none of it.
// Each stamp is removed when it stops being true.
constexpr const char* configured_stamp = "configured";  // since the files last changed
constexpr const char* recipe_stamp = "recipe";  // holds the commands and environment of the build
constexpr const char* programs_stamp = "programs";  // a file for each that the rules still make
constexpr const char* users_stamp = "users";  // a file for each folder of theirs that we configured
constexpr const char* users_tree_stamp = "users-tree";  // names their files as of then
constexpr const char* relative_stamp = "relative";  // objects may hold paths from the source folder

bool is_cmake_file(const std::string& path) {
  return is_cmake_script(path) || path.ends_with("Presets.json");
}

bool holds(const fs::path& stamp, const std::string& text) {
  return fs::exists(stamp) && read_file(stamp, 64 << 20) == text;
}

std::string stamp_name(const std::string& of) {
  return std::to_string(std::hash<std::string>{}(of));
}

/// Changes when the user cleans their folder, or CMake runs there, as it may for another branch.
std::string state_of(const fs::path& build_folder) {
  std::error_code no_reply;
  const auto replied = fs::last_write_time(build_folder / ".cmake/api/v1/reply", no_reply);
  auto state =
      formatted("{} {}\n", fs::exists(build_folder / ".cmake"), replied.time_since_epoch().count());
  for (const auto& [name, entry] : cmake_cache::of(build_folder).entries) {
    if (entry.type != "INTERNAL") state += formatted("{}={}\n", name, entry.value);
  }
  return state;
}

void warn_of_overwritten(const cmake_cache& before, const fs::path& build_folder) {
  std::vector<std::string> changes;
  for (const auto& [name, entry] : cmake_cache::of(build_folder).entries) {
    const auto old = before.entries.find(name);
    if (entry.type == "INTERNAL" || entry.type == "FILEPATH" || old == before.entries.end() ||
        old->second.value == entry.value) {
      continue;
    }
    changes.push_back(formatted("{} from '{}' to '{}'", name, old->second.value, entry.value));
  }
  if (changes.empty()) return;
  progress::warn(printable(
      formatted("In {}, build.configure changed {}.", build_folder.string(), join(changes, ", "))));
}
}  // namespace

std::vector<std::string> targets_of(const std::vector<suite_config>& suites) {
  std::vector<std::string> targets;
  for (const auto& suite : suites) {
    for (const auto& target : suite.targets) {
      if (std::ranges::count(targets, target) == 0) targets.push_back(target);
    }
    if (suite.targets.empty() && std::ranges::count(targets, "all") == 0)
      targets.emplace_back("all");
  }
  return targets;
}

void side_folder::note(const repo::file_changes& changes) const {
  if (changes.started_afresh || !changes.paths.empty()) fs::remove(m_folder / configured_stamp);
  const bool cmake_changed =
      changes.started_afresh || std::ranges::any_of(changes.paths, is_cmake_file);
  const bool make_changed = std::ranges::any_of(changes.paths, is_makefile);
  // Make does not compile again for a flag that changed, unless CMake wrote its rules.
  if (cmake_changed || (make_changed && !fs::exists(build_folder() / "CMakeCache.txt"))) {
    fs::remove(m_folder / recipe_stamp);
  }
  if (cmake_changed || make_changed || changes.removed_any) {
    fs::remove_all(m_folder / programs_stamp);
  }
}

void side_folder::move_to(const std::string& commit) const {
  if (!is(kind::users)) {
    note(m_checkout.move_to(commit));
    return;
  }
  // Configuring may read any file, or list any folder, without CMake knowing to do it again.
  const auto tree = m_checkout.tree_of(commit);
  if (holds(m_folder / users_tree_stamp, tree)) return;
  fs::remove_all(m_folder / users_stamp);
  write_file(m_folder / users_tree_stamp, tree);
}

std::vector<std::string> side_folder::place_submodules(const std::string& commit) const {
  if (is(kind::users)) return {};
  return repo::place_submodules(m_checkout, commit, [&](const auto& changes) { note(changes); });
}

environment_changes side_folder::build_environment() const {
  auto changes = is(kind::users) ? m_objects.for_users_build()
                                 : m_objects.for_our_build(m_folder, build_folder());
  changes.merge(repo::without_git_variables());
  // Make's word that it lacks a target must be one that we know.
  changes["LANGUAGE"] = "en";
  return changes;
}

/// One side rebuilt under other settings than the other's would look like a change.
std::string side_folder::recipe_of(const build_config& steps) const {
  auto recipe = formatted("{}\n{}\n{}\n", steps.configure, steps.command, build_folder().string());
  for (const char* name :
       {"CC", "CXX", "CUDACXX", "CUDAHOSTCXX", "CUDAARCHS", "CPPFLAGS", "CFLAGS", "CXXFLAGS",
        "CUDAFLAGS", "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE",
        "CMAKE_GENERATOR", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "CONDA_PREFIX", "PATH"}) {
    recipe += formatted("{}={}\n", name, environment_variable(name));
  }
  if (is(kind::users)) return recipe;
  for (const auto& [name, value] : build_environment()) {
    if (name.ends_with("_LAUNCHER")) recipe += formatted("{}={}\n", name, value.value_or(""));
  }
  return recipe;
}

void side_folder::forget_stale_settings(const std::string& recipe) const {
  const auto stamp = m_folder / recipe_stamp;
  if (fs::exists(m_folder / relative_stamp) && !m_objects.may_share()) {
    fs::remove(build_folder() / "CMakeCache.txt");  // so that no object stays
    fs::remove(stamp);
  }
  if (holds(stamp, recipe)) return;
  fs::remove(m_folder / configured_stamp);
  fs::remove_all(m_folder / programs_stamp);
  // CMake keeps an option's old value even after its default changed, but without its cache it
  // works out which objects are still good. No other build can be trusted to.
  if (!fs::remove(build_folder() / "CMakeCache.txt")) {
    if (is(kind::lent)) {
      m_place.empty_lent_folder();
    } else {
      fs::remove_all(m_folder / "build");
    }
    m_checkout.clean();
  }
  fs::remove(build_folder() / "compile_commands.json");
  fs::create_directories(build_folder());
  write_file(stamp, recipe);
}

/// A commit that no longer makes a suite's program would otherwise be raced with an older one's.
void side_folder::forget_stale_program(const suite_config& suite) const {
  // CMake's description already tells which of a glob's programs are current.
  const auto glob = program_glob::of(suite);
  if (glob && !cmake_model::of(build_folder())) {
    for (const auto& path : glob->programs_in(executable_of({.executable = glob->stem()}))) {
      forget_stale_program({.executable = glob->stem() / path, .glob_name = suite.name});
    }
  }
  const auto program = program_of(suite);
  if (!program || is(kind::users)) return;
  const auto stamp = m_folder / programs_stamp / stamp_name(*program);
  if (fs::exists(stamp)) return;
  const auto folder = program->parent_path();
  if ((lies_within(m_folder, folder) || lies_within(build_folder(), folder)) &&
      fs::is_regular_file(*program) && !m_checkout.tracks(*program)) {
    fs::remove(*program);
    fs::remove(m_folder / configured_stamp);  // that may be the step that makes it
  }
  write_file(stamp, "");
}

void side_folder::run_step(const char* step, const std::string& script, const fs::path& log) const {
  if (script.empty()) return;
  const auto output = open_for_appending(log);
  write_all(output.get(), "$ " + script + "\n", log);
  child_process shell({.arguments = shell_arguments(script),
                       .directory = source(),
                       .environment = build_environment()},
                      {.output = output.get(), .errors = output.get()});
  const double started = now();
  while (!shell.wait_until(now() + 0.25)) {
    progress::flash(
        formatted("{}  {}", format_duration(now() - started), trimmed(log_tail(log, 1))));
  }
  // A step that empties its folder takes our mark with it.
  if (is(kind::lent)) m_place.claim_for(m_folder);
  if (const auto status = shell.wait(); !status.succeeded()) {
    throw cannot_finish(formatted("{} failed on {}: it {}. The end of {}:{}", step, m_side_name,
                                  status.describe(), log.string(), log_tail(log, 15)));
  }
}

void side_folder::configure_ours(const build_config& steps, const std::vector<suite_config>& suites,
                                 const std::string& script, const fs::path& log) const {
  forget_stale_settings(recipe_of(steps));
  if (m_objects.may_share()) {
    write_file(m_folder / relative_stamp, "");
  } else {
    fs::remove(m_folder / relative_stamp);
  }
  for (const auto& suite : suites) forget_stale_program(suite);
  cmake_model::ask_for(build_folder());
  if (fs::exists(m_folder / configured_stamp)) return;
  run_step("the build's configure step", script, log);
  write_file(m_folder / configured_stamp, "");
}

void side_folder::configure_users(const build_config& steps, const std::string& script,
                                  const fs::path& log) const {
  const auto stamp = m_folder / users_stamp / stamp_name(build_folder());
  if (holds(stamp, recipe_of(steps) + state_of(build_folder()))) return;
  fs::remove(stamp);
  const auto before = cmake_cache::of(build_folder());
  cmake_model::ask_for(build_folder());
  run_step("the build's configure step", script, log);
  warn_of_overwritten(before, build_folder());
  write_file(stamp, recipe_of(steps) + state_of(build_folder()));
}

void side_folder::configure(const build_config& steps, const std::vector<suite_config>& suites,
                            const fs::path& log) const {
  if (is(kind::prebuilt)) return;
  auto values = places();
  values["targets"] = targets_of(suites);
  const bool is_new =
      is(kind::lent) ? !m_place.claim_for(m_folder) : fs::create_directories(build_folder());
  if (is_new && !is(kind::users)) fs::remove(m_folder / recipe_stamp);
  // First, so that a shell without the right environment costs no cached build.
  run_step("the build's requirement", expand_for_shell(steps.require, values), log);
  const auto script = expand_for_shell(steps.configure, values);
  if (is(kind::users)) {
    configure_users(steps, script, log);
  } else {
    configure_ours(steps, suites, script, log);
  }
}

void side_folder::build(const build_config& steps, const std::vector<suite_config>& suites,
                        const fs::path& log) const {
  if (is(kind::prebuilt) || suites.empty()) return;
  auto values = places();
  values["targets"] = targets_of(suites);
  run_step("the build", expand_for_shell(steps.command, values), log);
}
}  // namespace photofinish::workspace
