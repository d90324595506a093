#pragma once
#include <photofinish/primitives/policy_table.hpp>

namespace photofinish::tuning {
struct difference_policy {
  int threads;  // per block; whole warps
  int packs;    // per thread; a pack is up to 16 bytes of items
};

inline constexpr entry<difference_policy> difference_entries[] = {
    // %ENTRY% {@sm@, @item_bytes@, {@threads@, @packs@}},
    // Not tuned: the fallback for sm_75 and later, and for any size.
    {75, 0, {256, 2}},
};

struct difference_policies {
  static constexpr difference_policy choose(int sm, int item_bytes) {
    return policy_in(difference_entries, sm, item_bytes);
  }
};
}  // namespace photofinish::tuning
