#pragma once

#include <cstddef>

namespace photofinish {
/// Those that this thread may run on, which taskset, Slurm or a container may have narrowed.
std::size_t usable_cores();

/// Moves this thread to a core without confining it there, so that it can still use every core.
/// Does nothing if the thread may not run on that one.
void move_to_cpu(int cpu);
}  // namespace photofinish
