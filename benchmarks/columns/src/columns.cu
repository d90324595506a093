#include "columns.hpp"

namespace columns {
namespace {
constexpr unsigned threads = 256;
// Steps past the result. Extra rows would often fit in the last wave of blocks, and cost nothing.
constexpr int wasted_percent = 0;

__device__ std::size_t seldom_written;

template <operation Kind>
__global__ void walk(int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows) {
  const auto row = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
  if (row >= rows) return;
  auto value = in[row];
  for (int i = 0; i < steps; ++i) value = step(Kind, value);
  out[row] = value;
  for (int i = 0; i < (steps * wasted_percent + 50) / 100; ++i) value = step(Kind, value);
  if (value == 0xdeadbeefU) seldom_written = row;  // keeps those steps from being optimised away
}
}  // namespace

void apply(operation kind, int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows,
           cudaStream_t stream) {
  auto* kernel = walk<operation::hash>;
  if (kind == operation::count_digits) kernel = walk<operation::count_digits>;
  if (kind == operation::collatz) kernel = walk<operation::collatz>;
  const auto blocks = (rows + threads - 1) / threads;
  kernel<<<static_cast<unsigned>(blocks), threads, 0, stream>>>(steps, in, out, rows);
  cudaStreamSynchronize(stream);
}
}  // namespace columns
