#include "host_ops.hpp"

#include "common.hpp"

namespace example::host {
std::uint64_t checksum(const std::vector<float>& in) {
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a
  for (const float value : in) hash = (hash ^ static_cast<unsigned>(value * 256)) * 1099511628211U;
  return hash;
}

void series(const std::vector<float>& in, std::vector<float>& out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    float total = 0;
    for (int term = 0; term < series_terms; ++term) total = total * in[i] + 1;
    out[i] = total;
  }
}

void transpose(const std::vector<float>& in, std::vector<float>& out, std::size_t side) {
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      out[column * side + row] = in[row * side + column];
    }
  }
}

std::vector<float> test_values(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = i < period ? test_value(i) : values[i - period];
  return values;
}
}  // namespace example::host
