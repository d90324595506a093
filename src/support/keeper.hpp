#pragma once

#include <sys/types.h>

#include <optional>

/// Between us and each child stands a keeper: a forked process that adopts whatever the child
/// leaves behind, and ends it all when the child exits or the lifeline closes. The kernel closes
/// the lifeline when we die, so this holds even after `kill -9`.
namespace photofinish::keeper {
/// The number that the child knows an inherited descriptor by.
inline constexpr int inherited_descriptor = 3;

struct orders {
  char* const* arguments;
  char* const* environment;
  const char* directory;  // empty to stay
  int output;             // these three are -1 for /dev/null
  int errors;
  int inherited;
  int lifeline;
};

/// Sent up the lifeline once the child and all its descendants are gone.
struct report {
  int wait_status = 0;
  int start_error = 0;  // an errno
  double seconds = 0;
};

/// The whole life of a keeper. Call it straight after fork().
[[noreturn]] void keep(const orders& job);

/// Nothing if there is no such process.
std::optional<pid_t> parent_of(pid_t process);
}  // namespace photofinish::keeper
