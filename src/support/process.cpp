#include "support/process.hpp"

#include "support/files.hpp"
#include "support/format.hpp"
#include "support/keeper.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace photofinish {
namespace {
std::vector<std::string> environment_with(const environment_changes& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!changes.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string content_of(const descriptor& file) {
  std::string content(static_cast<std::size_t>(::lseek(file.get(), 0, SEEK_END)), '\0');
  if (::pread(file.get(), content.data(), content.size(), 0) != std::ssize(content)) {
    throw_errno("cannot read a program's output");
  }
  return content;
}
}  // namespace

std::vector<std::string> shell_arguments(const std::string& script) {
  return {"/bin/sh", "-c", script};
}

exit_status exit_status::of(int wait_status) {
  return {.code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0,
          .signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0};
}

std::string exit_status::describe() const {
  if (start_error != 0) return formatted("could not be started ({})", std::strerror(start_error));
  if (signal != 0) return formatted("crashed with signal {} ({})", signal, ::strsignal(signal));
  return formatted("exited with status {}", code);
}

child_process::child_process(const command& program, redirection files) {
  auto arguments = program.arguments;
  auto environment = environment_with(program.environment);
  const auto argument_pointers = c_strings(arguments);
  const auto environment_pointers = c_strings(environment);
  auto [ours, theirs] = connected_sockets();

  m_keeper = ::fork();
  if (m_keeper < 0) throw_errno("cannot start " + arguments.front());
  if (m_keeper == 0) {
    keeper::keep({.arguments = argument_pointers.data(),
                  .environment = environment_pointers.data(),
                  .directory = program.directory.c_str(),
                  .output = files.output,
                  .errors = files.errors,
                  .inherited = files.inherited,
                  .lifeline = theirs.get()});
  }
  m_lifeline = std::move(ours);
}

child_process::~child_process() {
  ::shutdown(m_lifeline.get(), SHUT_WR);
  while (::waitpid(m_keeper, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<exit_status> child_process::wait_until(double deadline) {
  if (m_status || !wait_until_readable(m_lifeline.get(), deadline)) return m_status;
  keeper::report report;
  if (::recv(m_lifeline.get(), &report, sizeof report, MSG_WAITALL) != sizeof report) {
    return m_status = exit_status{.signal = SIGKILL};  // a killed keeper takes its child along
  }
  m_status = exit_status::of(report.wait_status);
  m_status->start_error = report.start_error;
  m_status->seconds = report.seconds;
  return m_status;
}

exit_status child_process::wait() { return wait_until(never).value_or(exit_status{}); }

captured run_and_capture(const command& program) {
  const descriptor output = file_in_memory();
  const descriptor errors = file_in_memory();
  const auto status =
      child_process(program, {.output = output.get(), .errors = errors.get()}).wait();
  return {.status = status, .output = content_of(output), .errors = content_of(errors)};
}

bool descends_from_us(pid_t process) {
  for (auto parent = keeper::parent_of(process); parent; parent = keeper::parent_of(*parent)) {
    if (*parent == ::getpid()) return true;
  }
  return false;
}

std::string environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}
}  // namespace photofinish
