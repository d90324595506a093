#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

/// Each call queues its work on `stream` and returns. Pointers are device memory from cudaMalloc.
namespace example {
constexpr int histogram_bins = 256;

void fill_with_test_values(float* out, std::size_t count, cudaStream_t stream);

void copy(const float* in, float* out, std::size_t count, cudaStream_t stream);

/// y = a * x + y
void saxpy(float a, const float* x, float* y, std::size_t count, cudaStream_t stream);

void sum(const float* in, double* total, std::size_t count, cudaStream_t stream);

/// Counts values from 0 to below 1 into equal bins.
void histogram(const float* in, unsigned* bins, std::size_t count, cudaStream_t stream);

/// 1 / (1 - x), as a geometric series.
void series(const float* in, float* out, std::size_t count, cudaStream_t stream);

/// Both matrices are row-major; `in` has `rows` rows.
void transpose(const float* in, float* out, int rows, int columns, cudaStream_t stream);
}  // namespace example
