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
constexpr const char* recipe_stamp = "recipe";          // holds the commands that CMake's cache saw
constexpr const char* programs_stamp = "programs-kept";  // no source was removed since the build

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
  if (changes.started_afresh || changes.removed_any) fs::remove(m_folder / programs_stamp);
  if (changes.started_afresh || std::ranges::any_of(changes.paths, is_cmake_file)) {
    fs::remove(m_folder / recipe_stamp);
  }
}

placeholders side_folder::places() const {
  return {{"source", {source()}}, {"build", {build_folder()}}};
}

void side_folder::forget_stale_results(const std::string& recipe,
                                       const std::vector<suite_config>& suites) const {
  const bool is_new = fs::create_directories(build_folder());
  const auto stamp = m_folder / recipe_stamp;
  if (is_new || !fs::exists(stamp) || read_file(stamp, 1 << 20) != recipe) {
    // CMake would keep an option's old value even after its default changed. Objects survive this.
    fs::remove(m_folder / configured_stamp);
    fs::remove(build_folder() / "CMakeCache.txt");
    write_file(stamp, recipe);
  }
  if (fs::exists(m_folder / programs_stamp)) return;
  // A commit that lacks a suite would otherwise be raced with the last commit's program.
  for (const auto& suite : suites) {
    if (suite.executable.starts_with("{build}/") &&
        suite.executable.find("..") == std::string::npos &&
        fs::is_regular_file(executable_of(suite))) {
      fs::remove(executable_of(suite));
    }
  }
  write_file(m_folder / programs_stamp, "");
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

void side_folder::build(const build_config& steps, const std::vector<suite_config>& suites,
                        const fs::path& log) const {
  auto values = places();
  values["targets"] = targets_of(suites);
  forget_stale_results(steps.configure + "\n" + steps.command, suites);
  run_step("the build's requirement", expand_for_shell(steps.require, values), log);
  if (!fs::exists(m_folder / configured_stamp)) {
    run_step("the build's configure step", expand_for_shell(steps.configure, values), log);
    write_file(m_folder / configured_stamp, "");
  }
  run_step("the build", expand_for_shell(steps.command, values), log);
}

fs::path side_folder::executable_of(const suite_config& suite) const {
  return source() / expand(suite.executable, places());
}

std::optional<command> side_folder::command_for(const suite_config& suite) const {
  const auto values = places();
  command program{.directory = source() / expand(suite.cwd, values),
                  .environment = repo::without_git_variables()};
  for (const auto& [name, value] : suite.env) program.environment[name] = expand(value, values);
  for (const auto& argument : suite.args) program.arguments.push_back(expand(argument, values));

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
