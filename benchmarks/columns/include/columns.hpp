#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace columns {
enum class operation { hash, count_digits, collatz };

/// One step of an operation, the same on the host and the device.
__host__ __device__ inline std::uint32_t step(operation kind, std::uint32_t value) {
  if (kind == operation::hash) return (value ^ value >> 15U) * 0x2c1b3c6dU;
  if (kind == operation::count_digits) return value * 7U + value % 10U + value / 100'000U;
  return value % 2 == 0 ? value / 2 : 3 * value + 1;
}

/// Takes that many steps from each row, and waits for the result.
void apply(operation kind, int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows,
           cudaStream_t stream);
}  // namespace columns
