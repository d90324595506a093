// Each library's primitives, for the state's axes.
#pragma once
#include <nvbench/state.cuh>

#include <cstdint>
#include <string>

namespace photofinish::bench {
void our_difference(nvbench::state& state);
void our_memcpy(nvbench::state& state);
void cub_difference(nvbench::state& state);
void cub_memcpy(nvbench::state& state);
template <typename Key>
void our_sort(nvbench::state& state);
template <typename Key>
void cub_sort(nvbench::state& state);

/// "3.0.1"
std::string cub_version();

using method = void (*)(nvbench::state&);

/// Measures what the axis `method` names: `ours`, `cub`, or a plain copy of that many bytes.
void measure_method(nvbench::state& state, method ours, method cub, std::int64_t bytes);
}  // namespace photofinish::bench
