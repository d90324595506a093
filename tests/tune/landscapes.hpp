#pragma once

#include "tune/record.hpp"

#include <cstdint>

namespace photofinish::tune {
inline constexpr int landscape_kinds = 3;

/// A made-up record of about 500 variants of a kernel, with trends, cliffs, interactions, failures
/// and 0.3% of noise. The seed moves its optimum and sets how much each effect matters.
record landscape(int kind, std::uint64_t seed);
}  // namespace photofinish::tune
