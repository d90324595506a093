#pragma once

#include "support/descriptor.hpp"
#include "support/wait.hpp"

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace photofinish {
/// Changes to our own environment. No value removes the variable.
using environment_changes = std::map<std::string, std::optional<std::string>>;

struct command {
  std::vector<std::string> arguments;
  std::string directory;  // empty for our own
  environment_changes environment;
};

std::vector<std::string> shell_arguments(const std::string& script);

/// Where a child's descriptors lead. -1 is /dev/null, as is its standard input.
struct redirection {
  int output = -1;
  int errors = -1;
  int inherited = -1;  // becomes keeper::inherited_descriptor
};

struct exit_status {
  int code = 0;
  int signal = 0;
  int start_error = 0;  // an errno
  double seconds = 0;

  /// From what `waitpid` gave.
  static exit_status of(int wait_status);

  bool succeeded() const { return code == 0 && signal == 0 && start_error == 0; }
  /// Completes "The program ...".
  std::string describe() const;
};

/// A running program. It and everything it starts end with this object, or with this process.
class child_process {
 public:
  child_process(const command& program, redirection files);
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;
  ~child_process();

  /// Nothing if it is still running at the deadline.
  std::optional<exit_status> wait_until(double deadline);
  exit_status wait();

 private:
  pid_t m_keeper = -1;
  descriptor m_lifeline;
  std::optional<exit_status> m_status;
};

struct captured {
  exit_status status;
  std::string output;
  std::string errors;
};

captured run_and_capture(const command& program);

bool descends_from_us(pid_t process);

/// Empty if the variable is unset.
std::string environment_variable(const char* name);
}  // namespace photofinish
