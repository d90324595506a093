#include "workspace/side_folder.hpp"

#include "support/text.hpp"

namespace photofinish::workspace {
side_folder::side_folder(const repo::repository& user, fs::path folder, std::string side_name,
                         build_place place)
    : m_folder(std::move(folder)),
      m_side_name(std::move(side_name)),
      m_checkout(user, m_folder / "source"),
      m_place(std::move(place)) {}

fs::path side_folder::source() const {
  return is(build_place::kind::users) ? m_checkout.user().root() : m_checkout.folder();
}

fs::path side_folder::build_folder() const {
  if (!is(build_place::kind::cached)) return m_place.folder;
  // A commit may have a link there, and what we may remove must be ours.
  const auto inner = source() / m_place.folder;
  const bool fits = !m_place.folder.empty() && fs::weakly_canonical(inner) == inner &&
                    (fs::is_directory(inner) || !fs::exists(inner));
  return fits ? inner : m_folder / "build";
}

placeholders side_folder::places() const {
  return {{"source", {source()}}, {"build", {build_folder()}}};
}

fs::path side_folder::directory_of(const suite_config& suite) const {
  return source() / expand(suite.cwd, places());
}

fs::path side_folder::executable_of(const suite_config& suite) const {
  return source() / expand(suite.executable, places());
}

std::optional<fs::path> side_folder::program_of(const suite_config& suite) const {
  if (!suite.executable.empty()) return executable_of(suite);
  const auto line = trimmed(suite.command);
  const auto word = line.substr(0, line.find_first_of(" \t\n"));
  if (!word.starts_with("{build}/") || word.find_first_of("$`'\"\\*?[;&|<>") != word.npos) {
    return std::nullopt;
  }
  return expand(word, places());
}

std::optional<command> side_folder::command_for(const suite_config& suite) const {
  const auto values = places();
  command program{.directory = directory_of(suite), .environment = repo::without_git_variables()};
  // A Python script checks by these that it imports its own side's code.
  program.environment["PHOTOFINISH_SIDE_SOURCE"] = source();
  program.environment["PHOTOFINISH_SIDE_BUILD"] = build_folder();
  for (const auto& [name, value] : suite.env) program.environment[name] = expand(value, values);
  for (const auto& argument : suite.args) program.arguments.push_back(expand(argument, values));

  if (m_lacking.contains(suite.name) || !fs::is_directory(program.directory)) return std::nullopt;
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
