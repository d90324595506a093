#include "support/cpu.hpp"

#include <sched.h>

namespace photofinish {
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
