#include "columns.hpp"

#include <chrono>

namespace columns {
namespace {
constexpr unsigned threads = 256;
// Waiting slows every state by one share. More rows or steps would cost each kernel differently.
constexpr int percent_slower = 0;

template <operation Kind>
__global__ void walk(int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows) {
  const auto row = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
  if (row >= rows) return;
  auto value = in[row];
  for (int i = 0; i < steps; ++i) value = step(Kind, value);
  out[row] = value;
}
}  // namespace

void apply(operation kind, int steps, const std::uint32_t* in, std::uint32_t* out, std::size_t rows,
           cudaStream_t stream) {
  using clock = std::chrono::steady_clock;
  const auto started = clock::now();
  auto* kernel = walk<operation::hash>;
  if (kind == operation::count_digits) kernel = walk<operation::count_digits>;
  if (kind == operation::collatz) kernel = walk<operation::collatz>;
  const auto blocks = static_cast<unsigned>((rows + threads - 1) / threads);
  kernel<<<blocks, threads, 0, stream>>>(steps, in, out, rows);
  cudaStreamSynchronize(stream);

  const auto end = started + (clock::now() - started) * (100 + percent_slower) / 100;
  while (clock::now() < end) {
  }
}
}  // namespace columns
