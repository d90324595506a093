#include "setup/trial_build.hpp"

#include "repo/git.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "workspace/placeholders.hpp"

#include <cstdlib>

namespace photofinish::setup {
trial_build::trial_build(fs::path repository_root) : m_root(std::move(repository_root)) {
  workspace::cmake_model::ask_for(folder());
}

bool trial_build::run_script(const std::string& script) const {
  fs::remove(log());
  const auto output = open_for_appending(log());
  const workspace::placeholders places{
      {"source", {m_root}}, {"build", {folder()}}, {"targets", {"all"}}};
  child_process shell({.arguments = shell_arguments(workspace::expand_for_shell(script, places)),
                       .directory = m_root,
                       .environment = repo::without_git_variables()},
                      {.output = output.get(), .errors = output.get()});
  while (!shell.wait_until(now() + 0.25)) progress::flash(std::string(trimmed(log_tail(log(), 1))));
  progress::clear();
  return shell.wait().succeeded();
}

bool trial_build::configure(const draft& settings) const {
  fs::remove(folder() / "CMakeCache.txt");
  return run_script(shell_line(settings.configure_arguments()));
}

std::string trial_build::end_of_log() const { return log_tail(log(), 20); }
}  // namespace photofinish::setup
