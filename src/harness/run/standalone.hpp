#pragma once

#include <nvbench/printer_base.cuh>

#include <cstddef>
#include <vector>

namespace photofinish::harness {
/// Measures every state in order, and stores it in its benchmark. After a crash it restores those
/// that had ended, and fails the one that had not. With `skip_all`, it skips them instead.
void run_standalone(const std::vector<nvbench::benchmark_base*>& benchmarks,
                    nvbench::printer_base& printer, bool skip_all = false);

/// The name and the reason of each state that failed, over all runs of this program.
const std::vector<std::string>& failures();

/// Calls `visit` with each state, device by device, until it returns false.
void for_each_state(const nvbench::benchmark_base& benchmark,
                    const std::function<bool(nvbench::state)>& visit);
}  // namespace photofinish::harness
