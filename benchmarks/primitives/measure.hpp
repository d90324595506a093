#pragma once
#include <nvbench/state.cuh>
#include <photofinish/device_buffer.hpp>

#include <cstdint>
#include <functional>

namespace photofinish::bench {
/// A call in CUB's convention, with its middle arguments bound.
using primitive = std::function<cudaError_t(void* temp, std::size_t& temp_bytes, cudaStream_t)>;

/// Gives `call` its scratch, checks what its first run leaves, and times it.
void measure(nvbench::state& state, const primitive& call, std::function<bool()> is_right);

/// The yardstick: one `cudaMemcpyAsync` of that many bytes.
void measure_plain_copy(nvbench::state& state, std::int64_t bytes);

/// Memory from a pool that keeps what is freed, since mapping it costs more than a state's samples.
device_buffer<char> pooled_bytes(std::int64_t bytes);
}  // namespace photofinish::bench
