#include "support/wait.hpp"

#include "support/error.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>

namespace photofinish {
namespace {
// Never read, so it stays readable after the first signal.
int interrupt_event = -1;

void on_interrupt(int /*signal*/) { ::eventfd_write(interrupt_event, 1); }
}  // namespace

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void catch_interrupts() {
  interrupt_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (interrupt_event < 0) throw_errno("cannot create an event");
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  // Under nohup, a closed terminal must not end the work.
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool wait_until_readable(int file, double deadline) {
  constexpr double longest_poll_ms = 60'000;
  while (true) {
    std::array<pollfd, 2> watched{{{.fd = interrupt_event, .events = POLLIN, .revents = 0},
                                   {.fd = file, .events = POLLIN, .revents = 0}}};
    const double left_ms = std::clamp(std::ceil((deadline - now()) * 1e3), 0.0, longest_poll_ms);
    if (::poll(watched.data(), watched.size(), static_cast<int>(left_ms)) < 0) {
      if (errno == EINTR) continue;
      throw_errno("cannot wait");
    }
    if (watched[0].revents != 0) throw interrupted();
    if (watched[1].revents != 0) return true;
    if (now() >= deadline) return false;
  }
}

void sleep_until(double deadline) { wait_until_readable(-1, deadline); }
}  // namespace photofinish
