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
    // photofinish tune benchmarks/primitives/tune_difference.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean 1.004, worst
    // 0.988.
    {90, 1, {192, 2}},
    // photofinish tune benchmarks/primitives/tune_difference.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean 1.036, worst
    // 1.009.
    {90, 2, {192, 1}},
    // photofinish tune benchmarks/primitives/tune_difference.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean 1.012, worst
    // 0.984.
    {90, 4, {128, 1}},
    // photofinish tune benchmarks/primitives/tune_difference.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 16 cells (8 unseen): mean 1.005, worst
    // 0.980.
    {90, 8, {96, 2}},
};

struct difference_policies {
  static constexpr difference_policy choose(int sm, int item_bytes) {
    return policy_in(difference_entries, sm, item_bytes);
  }
};
}  // namespace photofinish::tuning
