#include "harness/isolation/supervisor.hpp"

#include "device/runtime.hpp"
#include "harness/isolation/watch.hpp"
#include "protocol/messages.hpp"
#include "support/files.hpp"
#include "support/wait.hpp"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for this file's own ELF header
extern "C" const ElfW(Ehdr) __ehdr_start [[gnu::visibility("hidden")]];

namespace photofinish::harness {
namespace {
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::array other_signals{SIGUSR1, SIGUSR2, SIGALRM, SIGABRT, SIGSEGV};
constexpr long tick_nanoseconds = 50'000'000;

bool is_in_a_shared_library() {
  const auto own_headers = reinterpret_cast<std::uintptr_t>(&__ehdr_start) + __ehdr_start.e_phoff;
  return own_headers != ::getauxval(AT_PHDR);
}

/// Null if there is none. A fork copies neither threads nor a CUDA context.
const char* obstacle() {
  if (is_in_a_shared_library()) return "it runs in Python or a shared library";
  if (!fs::exists("/proc/self/status")) return "/proc is not mounted";
  const auto status = read_file("/proc/self/status", 1U << 20U);
  if (status.find("TracerPid:\t0\n") == std::string::npos) return "a debugger is attached";
  if (device::driver_is_started()) return "a shared library started CUDA before the program";
  if (status.find("Threads:\t1\n") == std::string::npos) {
    return "a shared library started threads before the program";
  }
  return nullptr;
}

bool is_unwanted(int argc, char** argv) {
  // A race replaces its own processes.
  return std::getenv(protocol::socket_variable) != nullptr ||
         std::any_of(argv, argv + argc, [](std::string_view word) {
           return word == "--no-isolation" || word == "--profile";
         });
}

[[noreturn]] void die_by(int signal) {
  const rlimit no_core{};  // the worker's core dump is the one that matters
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  sigset_t only;
  ::sigemptyset(&only);
  ::sigaddset(&only, signal);
  ::sigprocmask(SIG_UNBLOCK, &only, nullptr);
  ::_exit(128 + signal);
}

class supervisor {
 public:
  explicit supervisor(watch& shared) : m_watch(&shared) {
    ::sigemptyset(&m_awaited);
    ::sigaddset(&m_awaited, SIGCHLD);
    for (const int signal : other_signals) ::sigaddset(&m_awaited, signal);
    for (const int signal : stop_signals) {
      struct sigaction inherited{};
      ::sigaction(signal, nullptr, &inherited);
      if (inherited.sa_handler != SIG_IGN) ::sigaddset(&m_awaited, signal);
    }
    ::sigprocmask(SIG_BLOCK, &m_awaited, &m_inherited_mask);
    m_inherited_child_handler = std::signal(SIGCHLD, SIG_DFL);
  }

  /// Returns only in a worker.
  void run() {
    const pid_t self = ::getpid();
    while ((m_worker = ::fork()) > 0) prepare_successor_or_exit(wait_for_worker());
    if (m_worker < 0) {
      std::perror("error: cannot start a process for the benchmarks");
      ::_exit(1);
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != self) ::_exit(1);
    if (m_stop_signal != 0) std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, m_inherited_child_handler);
    ::sigprocmask(SIG_SETMASK, &m_inherited_mask, nullptr);
  }

 private:
  /// False if none came in that time.
  bool handle_signal(long nanoseconds) {
    const timespec limit{.tv_sec = 0, .tv_nsec = nanoseconds};
    siginfo_t info{};
    const int signal = ::sigtimedwait(&m_awaited, &info, &limit);
    if (signal < 0 || signal == SIGCHLD) return signal == SIGCHLD;
    if (std::ranges::count(stop_signals, signal) > 0) m_stop_signal = signal;
    // What a terminal sends has reached the worker too.
    if (m_worker > 0 && info.si_code != SI_KERNEL) ::kill(m_worker, signal);
    return true;
  }

  fatality wait_for_worker() {
    fatality end;
    auto signs = m_watch->signs_of_life.load();
    double silence = 0;
    while (::waitpid(m_worker, &end.wait_status, WNOHANG) == 0) {
      const double before = now();
      handle_signal(tick_nanoseconds);
      // A far longer tick means that the job was suspended, which is no fault of the state's.
      silence += std::min(now() - before, 0.25);
      if (const auto latest = m_watch->signs_of_life.load();
          std::exchange(signs, latest) != latest) {
        silence = 0;
      }
      const double deadline = m_watch->deadline;
      if (m_watch->phase == worker_phase::inside_state && deadline > 0 && silence > deadline) {
        end.hung = true;
        ::kill(m_worker, SIGKILL);
      }
    }
    m_worker = 0;
    while (handle_signal(0)) {
    }
    return end;
  }

  /// Each successor has one state more behind it, so this ends.
  void prepare_successor_or_exit(fatality end) {
    const auto phase = m_watch->phase.exchange(worker_phase::elsewhere);
    if (m_watch->stop_signal != 0) die_by(m_watch->stop_signal);
    if (phase == worker_phase::elsewhere) {
      if (WIFSIGNALED(end.wait_status)) die_by(WTERMSIG(end.wait_status));
      // A main of the user's own may return 0 whatever happened.
      ::_exit(std::max(WEXITSTATUS(end.wait_status), m_watch->a_state_failed ? 1 : 0));
    }
    end.happened = phase == worker_phase::inside_state && m_stop_signal == 0;
    m_watch->last_fatality = end;
    m_watch->stop_signal = m_stop_signal;
    m_watch->is_catching_up = true;
  }

  watch* m_watch;
  sigset_t m_awaited{};
  sigset_t m_inherited_mask{};
  void (*m_inherited_child_handler)(int);
  pid_t m_worker = 0;
  int m_stop_signal = 0;
};
}  // namespace

void supervise_if_possible(int argc, char** argv) {
  if (is_unwanted(argc, argv)) return;
  reason_for_no_supervisor = obstacle();
  if (reason_for_no_supervisor != nullptr) return;

  void* const memory =
      ::mmap(nullptr, sizeof(watch), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const int journal = ::memfd_create("photofinish-journal", MFD_CLOEXEC);
  if (memory == MAP_FAILED || journal < 0) {
    reason_for_no_supervisor = "no shared memory could be had";
    return;
  }
  shared_watch = new (memory) watch{.journal_file = journal};
  std::fflush(nullptr);
  supervisor(*shared_watch).run();
}
}  // namespace photofinish::harness
