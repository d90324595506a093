#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace photofinish::transfer {
enum class leaf_role { values, validity, offsets, string_bytes, metadata };
inline constexpr std::array leaf_role_names{"values", "validity", "offsets", "string_bytes",
                                            "metadata"};

/// One buffer of a column, in host memory.
struct leaf {
  leaf_role role = leaf_role::values;
  std::span<const std::byte> bytes;
  int element_bytes = 0;  // 0 unless it holds items of 1, 2, 4 or 8 bytes
};

struct column {
  std::string name;
  std::vector<leaf> leaves;
};

/// What one rank sends. A plain file is a table of one column with one leaf.
struct input_table {
  std::string source;
  std::vector<column> columns;
  std::uint64_t rows = 0;  // of a Parquet file
  std::uint64_t nulls = 0;
  std::vector<std::shared_ptr<const void>> owners;  // of the leaves' bytes
};
}  // namespace photofinish::transfer
