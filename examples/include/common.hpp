#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define EXAMPLE_HOST_DEVICE __host__ __device__
#else
#define EXAMPLE_HOST_DEVICE
#endif

namespace example {
/// Terms of the geometric series 1 + x + x^2 + ...
constexpr int series_terms = 768;

/// The test data repeats with this period, which makes its sum and histogram easy to check.
constexpr std::size_t period = 251;

EXAMPLE_HOST_DEVICE inline float test_value(std::size_t index) {
  return static_cast<float>(index * 97 % period) / 256;
}
}  // namespace example
