#pragma once
#include <photofinish/primitives/policy_table.hpp>

namespace photofinish::tuning {
/// A piece is 16 bytes of a buffer's body, or one item of an iterator. A word is 1 or 4 bytes of
/// what lies around a body.
struct batched_copy_policy {
  int threads;       // per block; whole warps
  int pieces;        // that a thread loads before it stores one
  int words;         // the same
  int short_words;   // a buffer of fewer has no body
  int group_pieces;  // a warp finishes buffers with this many before it starts on others
  int tile_pieces;  // a buffer of more is shared out among warps, in tiles of this many; 64 or more
  int spread_warps;  // per multiprocessor, over which few buffers are spread
  int tile_warps;    // per multiprocessor, that copy tiles
};

// The key is the size of a piece, and so 16 wherever memory is copied as bytes.
inline constexpr entry<batched_copy_policy> batched_copy_entries[] = {
    // %ENTRY% {@sm@, @piece_bytes@, {@threads@, @pieces@, @words@, @short@, @group@,
    // @tile@, @spread@, @tilers@}},
    // Not tuned: the fallback for sm_75 and later, and for any size.
    {75, 0, {128, 4, 4, 48, 256, 256, 128, 32}},
    // photofinish tune benchmarks/primitives/tune_memcpy.cu, on NVIDIA H200, driver 580.178.04,
    // CUDA 13.0.88. Speed-up over the policy before, in 40 cells (20 unseen): mean 1.017, worst
    // 0.954.
    {90, 16, {128, 4, 8, 64, 128, 256, 128, 32}},
};

struct batched_copy_policies {
  static constexpr batched_copy_policy choose(int sm, int piece_bytes) {
    return policy_in(batched_copy_entries, sm, piece_bytes);
  }
};
}  // namespace photofinish::tuning
