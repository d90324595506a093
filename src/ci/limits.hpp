#pragma once

#include <cstddef>

/// What the inputs of `photofinish ci` may hold. docs/ci-matrix.md states these.
namespace photofinish::ci::limits {
inline constexpr std::size_t yaml_bytes = 4 << 20;
inline constexpr std::size_t yaml_nesting = 32;
/// With each alias counted as all that it stands for.
inline constexpr std::size_t yaml_values = 500'000;
inline constexpr std::size_t value_bytes = 1000;

/// Before exclusions and merging.
inline constexpr std::size_t jobs = 50'000;
inline constexpr std::size_t exclusions = 1024;
inline constexpr std::size_t tags = 64;
inline constexpr std::size_t stages = 8;

inline constexpr std::size_t projects = 1000;
inline constexpr std::size_t patterns = 5000;
inline constexpr std::size_t path_list_bytes = 256 << 20;
inline constexpr std::size_t json_bytes = 256 << 20;

/// GitHub's own.
inline constexpr std::size_t github_matrix_entries = 256;
inline constexpr std::size_t github_job_name = 100;
inline constexpr std::size_t github_output_bytes = 500'000;  // it counts UTF-16 against 1 MB
inline constexpr std::size_t github_page_bytes = 1 << 20;
}  // namespace photofinish::ci::limits
