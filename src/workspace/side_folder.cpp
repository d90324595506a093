#include "workspace/side_folder.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::workspace {
namespace {
// What a side's build still owes is kept on disk, so that an interrupted race forgets none of it.
// Each stamp is removed when it stops being true.
constexpr const char* configured_stamp = "configured";  // since the files last changed
constexpr const char* recipe_stamp = "recipe";  // holds the commands and environment of the build
constexpr const char* programs_stamp = "programs";  // a file for each that the rules still make

/// One side rebuilt under other settings than the other's would look like a change.
std::string recipe_of(const build_config& steps) {
  auto recipe = steps.configure + "\n" + steps.command + "\n";
  for (const char* name :
       {"CC", "CXX", "CUDACXX", "CUDAHOSTCXX", "CUDAARCHS", "CPPFLAGS", "CFLAGS", "CXXFLAGS",
        "CUDAFLAGS", "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE",
        "CMAKE_GENERATOR", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "CONDA_PREFIX", "PATH"}) {
    recipe += formatted("{}={}\n", name, environment_variable(name));
  }
  return recipe;
}

bool is_inside(const fs::path& folder, const fs::path& file) {
  const auto resolved = fs::weakly_canonical(file.parent_path());
  return std::ranges::mismatch(folder, resolved).in1 == folder.end();
}

/// Makefile, makefile or GNUmakefile.
bool is_makefile(const std::string& path) { return path.ends_with("akefile"); }

bool is_cmake_file(const std::string& path) {
  return path.ends_with("CMakeLists.txt") || path.ends_with(".cmake") ||
         path.ends_with("Presets.json");
}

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
}  // namespace

side_folder::side_folder(const repo::repository& user, fs::path folder, std::string side_name)
    : m_folder(std::move(folder)), m_side_name(std::move(side_name)), m_checkout(user, source()) {}

void side_folder::move_to(const std::string& commit) const {
  const auto changes = m_checkout.move_to(commit);
  if (changes.started_afresh || !changes.paths.empty()) fs::remove(m_folder / configured_stamp);
  const bool cmake_changed =
      changes.started_afresh || std::ranges::any_of(changes.paths, is_cmake_file);
  if (cmake_changed) fs::remove(m_folder / recipe_stamp);
  if (cmake_changed || changes.removed_any || std::ranges::any_of(changes.paths, is_makefile)) {
    fs::remove_all(m_folder / programs_stamp);
  }
}

placeholders side_folder::places() const {
  return {{"source", {source()}}, {"build", {build_folder()}}};
}

void side_folder::forget_stale_settings(const std::string& recipe) const {
  const auto stamp = m_folder / recipe_stamp;
  if (fs::exists(stamp) && read_file(stamp, 1 << 20) == recipe) return;
  fs::remove(m_folder / configured_stamp);
  // CMake keeps an option's old value even after its default changed, but without its cache it
  // works out which objects are still good. No other build can be trusted to.
  if (!fs::remove(build_folder() / "CMakeCache.txt")) {
    fs::remove_all(build_folder());
    m_checkout.clean();
  }
  fs::create_directories(build_folder());
  write_file(stamp, recipe);
}

/// A commit that no longer makes a suite's program would otherwise be raced with an older one's.
void side_folder::forget_stale_program(const suite_config& suite) const {
  const auto stamp =
      m_folder / programs_stamp / std::to_string(std::hash<std::string>{}(suite.executable));
  if (suite.executable.empty() || fs::exists(stamp)) return;
  const auto program = executable_of(suite);
  if (is_inside(m_folder, program) && fs::is_regular_file(program) && !m_checkout.tracks(program)) {
    fs::remove(program);
  }
  write_file(stamp, "");
}

void side_folder::run_step(const char* step, const std::string& script, const fs::path& log) const {
  if (script.empty()) return;
  const auto output = open_for_appending(log);
  write_all(output.get(), "$ " + script + "\n", log);
  child_process shell({.arguments = shell_arguments(script),
                       .directory = source(),
                       .environment = repo::without_git_variables()},
                      {.output = output.get(), .errors = output.get()});
  const double started = now();
  while (!shell.wait_until(now() + 0.25)) {
    progress::flash(
        formatted("{}  {}", format_duration(now() - started), trimmed(log_tail(log, 1))));
  }
  if (const auto status = shell.wait(); !status.succeeded()) {
    throw cannot_finish(formatted("{} failed on {}: it {}. The end of {}:{}", step, m_side_name,
                                  status.describe(), log.string(), log_tail(log, 15)));
  }
}

void side_folder::configure(const build_config& steps, const std::vector<suite_config>& suites,
                            const fs::path& log) const {
  auto values = places();
  values["targets"] = targets_of(suites);
  // First, so that a shell without the right environment costs no cached build.
  if (fs::create_directories(build_folder())) fs::remove(m_folder / recipe_stamp);
  run_step("the build's requirement", expand_for_shell(steps.require, values), log);
  forget_stale_settings(recipe_of(steps));
  write_file(build_folder() / ".cmake/api/v1/query/client-photofinish/codemodel-v2", "");
  if (!fs::exists(m_folder / configured_stamp)) {
    run_step("the build's configure step", expand_for_shell(steps.configure, values), log);
    write_file(m_folder / configured_stamp, "");
  }
}

void side_folder::build(const build_config& steps, const std::vector<suite_config>& suites,
                        const fs::path& log) const {
  configure(steps, suites, log);
  for (const auto& suite : suites) forget_stale_program(suite);
  auto values = places();
  values["targets"] = targets_of(suites);
  run_step("the build", expand_for_shell(steps.command, values), log);
}

fs::path side_folder::directory_of(const suite_config& suite) const {
  return source() / expand(suite.cwd, places());
}

fs::path side_folder::executable_of(const suite_config& suite) const {
  return source() / expand(suite.executable, places());
}

std::optional<command> side_folder::command_for(const suite_config& suite) const {
  const auto values = places();
  command program{.directory = directory_of(suite), .environment = repo::without_git_variables()};
  for (const auto& [name, value] : suite.env) program.environment[name] = expand(value, values);
  for (const auto& argument : suite.args) program.arguments.push_back(expand(argument, values));

  if (!fs::is_directory(program.directory)) return std::nullopt;
  if (suite.executable.empty()) {
    const auto script = expand_for_shell(trimmed(suite.command), values);
    program.arguments = shell_arguments(script + " " + shell_line(program.arguments));
  } else if (fs::exists(executable_of(suite))) {
    program.arguments.insert(program.arguments.begin(), executable_of(suite));
  } else {
    return std::nullopt;
  }
  return program;
}
}  // namespace photofinish::workspace
