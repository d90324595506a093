#pragma once
#include <photofinish/primitives/policy_table.hpp>

namespace photofinish::tuning {
struct sort_policy {
  int threads;  // per block; whole warps, and at least 256
  int words;    // registers in which a thread holds items
  int blocks;   // that must fit in a multiprocessor
  int window;   // earlier tiles that a block asks for their counts at once
  int cluster;  // blocks that write at the same time; 1 to 8, and ignored before sm_90
  int ahead;    // the tile to prefetch, in tiles a multiprocessor; 0 for none
  /// Smaller sorts neither form clusters nor prefetch.
  int large_bytes = 1 << 25;
  /// Tiles in one launch. Each takes 1 KiB of scratch.
  int most_tiles = 1 << 14;
};

/// `item_bytes` is what a key and its value take in registers, so never less than 4.
inline constexpr entry<sort_policy> sort_entries[] = {
    // %ENTRY% {@sm@, @item_bytes@, {@threads@, @words@, @blocks@, @window@, @cluster@, @ahead@}},
    // Not tuned: the fallback for sm_75 and later, and for any size.
    {75, 0, {256, 32, 2, 4, 1, 0}},
    // photofinish tune benchmarks/primitives/tune_sort.cu, on NVIDIA H100 80GB HBM3, driver
    // 580.178.04, CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean
    // 1.056, worst 0.968.
    {90, 4, {256, 64, 2, 4, 2, 1}},
    // photofinish tune benchmarks/primitives/tune_sort.cu, on NVIDIA H100 80GB HBM3, driver
    // 580.178.04, CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean
    // 1.069, worst 0.936.
    {90, 8, {384, 40, 2, 4, 2, 1}},
    // photofinish tune benchmarks/primitives/tune_sort.cu, on NVIDIA H100 80GB HBM3, driver
    // 580.178.04, CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean
    // 1.176, worst 0.996.
    {90, 16, {256, 80, 2, 4, 4, 0}},
};

struct sort_policies {
  static constexpr sort_policy choose(int sm, int item_bytes) {
    return policy_in(sort_entries, sm, item_bytes);
  }
};
}  // namespace photofinish::tuning
