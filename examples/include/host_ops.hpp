#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// CPU versions of some kernels, for machines without a GPU.
namespace example::host {
std::vector<float> test_values(std::size_t count);
std::uint64_t checksum(const std::vector<float>& in);
void series(const std::vector<float>& in, std::vector<float>& out);
void transpose(const std::vector<float>& in, std::vector<float>& out, std::size_t side);
}  // namespace example::host
