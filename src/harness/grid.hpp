#pragma once

#include <nvbench/benchmark_base.cuh>

#include <cstddef>
#include <optional>

/// The states of a benchmark on one device, in order: types outermost with the last type axis
/// fastest, then values with the first value axis fastest.
namespace photofinish::harness {
inline constexpr std::size_t most_states = 1'000'000;

/// A count that would overflow comes out as the largest size_t.
std::size_t grid_size(const nvbench::benchmark_base& benchmark);

nvbench::state state_at(const nvbench::benchmark_base& benchmark, std::size_t position,
                        std::optional<nvbench::device_info> device);
}  // namespace photofinish::harness
