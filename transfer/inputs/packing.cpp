#include "transfer/inputs/packing.hpp"

#include "transfer/library/block.hpp"

namespace photofinish::transfer {
namespace {
constexpr std::size_t leaf_alignment = 64;  // Arrow's

void add_buffer(packing& plan, const std::string& name, std::span<const leaf> leaves) {
  packing::buffer made{.name = name, .offset = rounded_up(plan.total_bytes, block_alignment)};
  std::size_t largest = 0;
  for (const auto& [role, bytes, element_bytes] : leaves) {
    if (bytes.empty()) continue;
    made.bytes = rounded_up(made.bytes, leaf_alignment);
    plan.leaves.push_back({bytes, made.offset + made.bytes});
    made.bytes += bytes.size();
    plan.bytes_by_role[static_cast<std::size_t>(role)] += bytes.size();
    if (bytes.size() > largest) made.element_bytes = element_bytes;
    largest = std::max(largest, bytes.size());
  }
  plan.total_bytes = made.offset + made.bytes;
  plan.buffers.push_back(made);
}
}  // namespace

packing plan_packing(const input_table& table, packing_mode mode) {
  packing plan;
  std::vector<leaf> all;
  for (const auto& [name, leaves] : table.columns) {
    all.insert(all.end(), leaves.begin(), leaves.end());
    if (mode == packing_mode::column) add_buffer(plan, name, leaves);
    for (const auto& each : leaves) {
      if (mode != packing_mode::data_only || each.role == leaf_role::metadata) continue;
      add_buffer(plan, name + " " + leaf_role_names[static_cast<std::size_t>(each.role)],
                 {&each, 1});
    }
  }
  if (mode == packing_mode::table) add_buffer(plan, "table", all);
  return plan;
}
}  // namespace photofinish::transfer
