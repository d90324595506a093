#pragma once

#include <nvbench/benchmark_base.cuh>

#include <string_view>

namespace photofinish::harness {
/// The value of `--filter`: comparisons such as `N>=2^20`, `rows<cols` or `T~F.*`, joined by `&&`
/// and then by `||`.
/// @throws bad_input unless it suits these axes.
nvbench::benchmark_base::state_filter parse_state_filter(std::string_view text,
                                                         const std::vector<nvbench::axis>& axes);
}  // namespace photofinish::harness
