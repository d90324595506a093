#include "support/keeper.hpp"

#include "support/descriptor.hpp"
#include "support/wait.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace photofinish::keeper {
namespace {
constexpr int lifeline = inherited_descriptor + 1;

// Time for make and compilers to delete half-written outputs, which would poison a cached build.
constexpr double grace_seconds = 1;

void arrange_descriptors(const orders& job) {
  const int null = ::open("/dev/null", O_RDWR);
  std::array sources{null, job.output, job.errors, job.inherited, job.lifeline};
  // Lift them all clear first: a source may sit on another's destination.
  for (int& source : sources) source = ::fcntl(source < 0 ? null : source, F_DUPFD, lifeline + 1);
  for (int number = 0; number <= lifeline; ++number) ::dup2(sources[number], number);
  ::closefrom(lifeline + 1);
  ::fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  if (job.inherited < 0) ::fcntl(inherited_descriptor, F_SETFD, FD_CLOEXEC);
}

/// Blocks every signal, and returns a descriptor that is readable when a child has exited.
int divert_signals() {
  sigset_t signals;
  ::sigfillset(&signals);
  ::sigprocmask(SIG_SETMASK, &signals, nullptr);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD}) std::signal(signal, SIG_DFL);
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  return ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

/// vfork keeps our own size out of the time of a short command, and lets the child report errno.
pid_t start_child(const orders& job, volatile int& start_error) {
  sigset_t none;
  ::sigemptyset(&none);
  const pid_t child = ::vfork();  // NOLINT(bugprone-unsafe-functions): posix_spawn has no prctl
  if (child < 0) start_error = errno;
  if (child != 0) return child;
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  if (*job.directory == '\0' || ::chdir(job.directory) == 0) {
    ::execvpe(job.arguments[0], job.arguments, job.environment);
  }
  start_error = errno;
  ::_exit(127);
}

int wait_for_child(pid_t child, int exits) {
  double kill_at = never;
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) return status;
    }
    const bool stopping = kill_at != never;
    std::array<pollfd, 2> watched{
        {{.fd = exits, .events = POLLIN, .revents = 0},
         {.fd = stopping ? -1 : lifeline, .events = POLLIN, .revents = 0}}};
    ::poll(watched.data(), watched.size(), stopping ? 10 : -1);
    signalfd_siginfo drained{};
    while (::read(exits, &drained, sizeof drained) > 0) {
    }
    if (watched[1].revents != 0) {
      ::kill(-child, SIGTERM);
      kill_at = now() + grace_seconds;
    }
    if (now() > kill_at) ::kill(child, SIGKILL);
  }
}

void signal_adopted(int signal) {
  DIR* const processes = ::opendir("/proc");
  if (processes == nullptr) return;
  while (const dirent* entry = ::readdir(processes)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (process > 0 && parent_of(process) == ::getpid()) ::kill(process, signal);
  }
  ::closedir(processes);
}

/// Ending an orphan hands us its children, so this goes on until there are none.
void end_descendants() {
  const double kill_at = now() + grace_seconds;
  bool asked = false;
  for (pid_t ended = 0; (ended = ::waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) {
      asked = false;
      continue;
    }
    if (now() > kill_at) {
      signal_adopted(SIGKILL);
    } else if (!asked) {
      signal_adopted(SIGTERM);
      asked = true;
    }
    ::poll(nullptr, 0, 2);
  }
}
}  // namespace

void keep(const orders& job) {
  // Its own session and name put the keeper out of reach of a kill aimed at us.
  ::setsid();
  ::prctl(PR_SET_NAME, "race-keeper");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  arrange_descriptors(job);
  const int exits = divert_signals();

  report outcome;
  volatile int start_error = 0;
  const double started = now();
  const pid_t child = start_child(job, start_error);
  // Our copies would hide the child's end of file from its readers.
  for (int number = 0; number < lifeline; ++number) ::close(number);
  if (child > 0) outcome.wait_status = wait_for_child(child, exits);
  outcome.seconds = now() - started;
  outcome.start_error = start_error;

  end_descendants();
  ::send(lifeline, &outcome, sizeof outcome, MSG_NOSIGNAL);
  ::_exit(0);
}

std::optional<pid_t> parent_of(pid_t process) {
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), "/proc/%d/stat", process);
  const descriptor file(::open(text.data(), O_RDONLY | O_CLOEXEC));
  text.fill('\0');
  if (::read(file.get(), text.data(), text.size() - 1) <= 0) return std::nullopt;
  // "pid (name) S parent ...", where the name may itself hold parentheses.
  const char* const name_end = std::strrchr(text.data(), ')');
  if (name_end == nullptr) return std::nullopt;
  return static_cast<pid_t>(std::strtol(name_end + std::strlen(") S "), nullptr, 10));
}
}  // namespace photofinish::keeper
