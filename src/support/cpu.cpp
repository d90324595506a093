#include "support/cpu.hpp"

#include <sched.h>

#include <array>

namespace photofinish {
std::size_t usable_cores() {
  std::array<cpu_set_t, 8> allowed{};  // for Linux's most, 8,192
  return ::sched_getaffinity(0, sizeof allowed, allowed.data()) == 0
             ? CPU_COUNT_S(sizeof allowed, allowed.data())
             : 1;
}

void move_to_cpu(int cpu) {
  cpu_set_t allowed;
  if (cpu < 0 || cpu == ::sched_getcpu() || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
      !CPU_ISSET(cpu, &allowed)) {
    return;
  }
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  ::sched_setaffinity(0, sizeof only, &only);
  ::sched_setaffinity(0, sizeof allowed, &allowed);
}
}  // namespace photofinish
