#pragma once

#include "transfer/inputs/table.hpp"

namespace photofinish::transfer {
enum class packing_mode { table, column, data_only };
inline constexpr std::array packing_names{"table", "column", "data-only"};

/// Where each leaf goes in one allocation, and which stretches of that are sent as buffers.
struct packing {
  struct placed_leaf {
    std::span<const std::byte> bytes;
    std::size_t offset;
  };

  struct buffer {
    std::string name;
    std::size_t offset = 0;
    std::size_t bytes = 0;  // with the padding between its leaves
    int element_bytes = 0;  // of its largest leaf
  };

  std::vector<placed_leaf> leaves;
  std::vector<buffer> buffers;
  std::size_t total_bytes = 0;
  std::array<std::uint64_t, leaf_role_names.size()> bytes_by_role{};
};

packing plan_packing(const input_table& table, packing_mode mode);
}  // namespace photofinish::transfer
