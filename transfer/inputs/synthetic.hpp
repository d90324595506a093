#pragma once

#include "transfer/inputs/table.hpp"

namespace photofinish::transfer {
/// A kind of data as the user writes it, such as "text" or "entropy:4".
/// @throws bad_input
void check_synthetic_kind(const std::string& kind);

/// A column for each kind, sharing `bytes` evenly. The same arguments give the same data anywhere.
input_table synthetic_table(const std::vector<std::string>& kinds, std::size_t bytes,
                            std::uint64_t seed, int rank);
}  // namespace photofinish::transfer
