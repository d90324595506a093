#include "columns.hpp"

namespace columns {
namespace {
constexpr unsigned threads = 256;
// Above 100, the first rows are done twice.
constexpr std::size_t percent_of_rows = 100;

template <operation Kind>
__global__ void walk(int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows) {
  auto row = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
  if (row >= rows) row -= rows;
  auto value = in[row];
  for (int i = 0; i < steps; ++i) value = step(Kind, value);
  out[row] = value;
}
}  // namespace

void apply(operation kind, int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows,
           cudaStream_t stream) {
  auto* kernel = walk<operation::hash>;
  if (kind == operation::count_digits) kernel = walk<operation::count_digits>;
  if (kind == operation::collatz) kernel = walk<operation::collatz>;
  const auto blocks = (rows * percent_of_rows / 100 + threads - 1) / threads;
  kernel<<<static_cast<unsigned>(blocks), threads, 0, stream>>>(steps, in, out, rows);
  cudaStreamSynchronize(stream);
}
}  // namespace columns
