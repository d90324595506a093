#pragma once

#include <cstddef>

/// What one file may hold. docs/reading.md states these.
namespace photofinish::formats::limits {
inline constexpr std::size_t bytes = 4'000'000'000;  // so that a length fits 32 bits
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t states = 1'000'000;
/// JSON values or CSV cells held at once, and samples taken from sidecars.
inline constexpr std::size_t values = 50'000'000;
}  // namespace photofinish::formats::limits
