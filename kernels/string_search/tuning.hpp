#pragma once
#include <photofinish/primitives/policy_table.hpp>

namespace photofinish::tuning {
struct string_search_policy {
  int threads;         // per block; whole warps
  int blocks_per_sm;   // of the persistent grid
  int rows_per_lane;   // 4, 8 or 16: a warp works on 32 times as many rows at once
  int prefetch_steps;  // how many KiB ahead a warp asks L2 for text; 0 for none
  int least_share;     // bytes of work below which a warp is not worth starting
  int row_cost;        // the bytes of text that take as long as a row does, beside its outputs
};

inline constexpr entry<string_search_policy> string_search_entries[] = {
    // %ENTRY% {@sm@, 1, {@threads@, @blocks@, @rows@, @prefetch@, @share@, @cost@}},
    // Not tuned: as many warps as fit the shared memory of sm_75.
    {75, 1, {448, 2, 4, 1, 1024, 2}},
    // Not tuned: as many as fit that of any later GPU.
    {80, 1, {960, 1, 4, 1, 1024, 2}},
    // photofinish tune benchmarks/string_search/tune_search.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 30 cells (12 unseen): mean 1.017, worst
    // 0.983.
    {90, 1, {1024, 1, 4, 1, 1024, 4}},
};

struct string_search_policies {
  /// The policy of architecture `sm` (90 means 9.0). It affects speed, never results.
  static constexpr string_search_policy for_sm(int sm) {
    return policy_in(string_search_entries, sm, 1, sm >= 80 ? 1 : 0);
  }
};
}  // namespace photofinish::tuning
