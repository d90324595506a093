// Each library's primitives, for the state's axes `item_bytes` and `offset_bits`.
#pragma once
#include <nvbench/state.cuh>

#include <string>

namespace photofinish::bench {
void our_difference(nvbench::state& state);
void our_memcpy(nvbench::state& state);
void cub_difference(nvbench::state& state);
void cub_memcpy(nvbench::state& state);

/// "3.0.1"
std::string cub_version();
}  // namespace photofinish::bench
