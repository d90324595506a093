#pragma once
#include <photofinish/batched_copy/tuning.hpp>
#include <photofinish/batched_copy/warp_copy.cuh>

/// One kernel copies the small buffers and lists the large ones, and another shares those out.
namespace photofinish::detail::batched {
template <typename Policies, typename Batch>
struct shape {
  static constexpr auto policy = compiled_policy<Policies, Batch::piece_bytes>;
  static constexpr int threads = policy.threads;
  static constexpr int pieces = policy.pieces;
  static constexpr int words = policy.words;
  static constexpr int short_words = policy.short_words;
  static constexpr int group_pieces = policy.group_pieces;
  static constexpr std::int64_t tile_pieces = policy.tile_pieces;
  static_assert(threads % lanes == 0 && threads > 0 && threads <= 1024,
                "a policy has whole warps, and up to 1024 threads");
  static_assert(pieces > 0 && words > 0 && policy.spread_warps > 0 && policy.tile_warps > 0,
                "a policy has at least one piece, one word, and one warp of each kind");
  static_assert(short_words <= 1 << 20 && tile_pieces >= 64 && tile_pieces <= 1 << 20,
                "a policy has up to 2^20 short words, and tiles of 64 to 2^20 pieces");
};

struct large_buffer {
  std::int64_t first_tile;
  std::int64_t buffer;
};

/// One atomic addition takes both a place in the list and a range of tiles, so the list is sorted
/// by tile although warps come in any order.
struct large_list {
  using tally = unsigned long long;
  static constexpr int tile_bits = 34;
  static constexpr tally one_buffer = tally{1} << tile_bits;

  struct counts {
    tally total;
    tally turns;  // that the blocks of `copy_large` have taken after their first
  };
  counts* counters;
  large_buffer* buffers;

  __device__ static std::int64_t buffers_in(tally sum) {
    return static_cast<std::int64_t>(sum / one_buffer);
  }
  __device__ static std::int64_t tiles_in(tally sum) {
    return static_cast<std::int64_t>(sum % one_buffer);
  }

  /// For a whole warp. A lane with no tiles adds nothing.
  __device__ void add(std::int64_t buffer, std::int64_t tiles) const {
    const tally own = tiles > 0 ? one_buffer + tiles : 0;
    const tally up_to_own = sum_up_to_own_lane(own);
    tally before = 0;
    if (own_lane() == lanes - 1) before = atomicAdd(&counters->total, up_to_own);
    before = __shfl_sync(all_lanes, before, lanes - 1) + up_to_own - own;
    if (tiles > 0) buffers[buffers_in(before)] = {tiles_in(before), buffer};
  }

  /// For a whole warp, which searches 32 ways at once.
  __device__ large_buffer holding(std::int64_t tile, int count) const {
    int first = 0;
    while (count > 1) {
      const int step = (count + lanes - 1) / lanes;
      const int probe = own_lane() * step;
      const bool is_not_after = probe < count && buffers[first + probe].first_tile <= tile;
      const int skipped = (__popc(__ballot_sync(all_lanes, is_not_after)) - 1) * step;
      first += skipped;
      count = min(step, count - skipped);
    }
    return buffers[first];
  }
};

template <typename List>
__global__ void clear(List large) {
  admit_next_kernel();
  *large.counters = {};
}

__device__ inline std::int64_t own_warp() {
  return std::int64_t{blockIdx.x} * (blockDim.x / lanes) + threadIdx.x / lanes;
}

template <typename Policies, typename Batch>
__global__ void __launch_bounds__(shape<Policies, Batch>::threads)
    copy_small(Batch batch, std::int64_t begin, std::int64_t end, int buffers_per_warp,
               large_list large) {
  using own_shape = shape<Policies, Batch>;
  __shared__ typename Batch::table_entry tables[own_shape::threads / lanes][lanes];
  admit_next_kernel();
  const auto buffer = begin + own_warp() * buffers_per_warp + own_lane();
  const bool has_buffer = own_lane() < buffers_per_warp && buffer < end;
  const auto left =
      batch.template copy_small<own_shape>(has_buffer ? buffer : -1, tables[threadIdx.x / lanes]);

  const bool has_large = __any_sync(all_lanes, left > 0);
  // One warp always waits, so that the list is clear when this kernel has ended.
  if (has_large || own_warp() == 0) await_earlier_kernel();
  if (has_large) large.add(buffer, divided_up(left, own_shape::tile_pieces));
}

template <typename Policies, typename Batch>
__global__ void __launch_bounds__(shape<Policies, Batch>::threads)
    copy_large(Batch batch, large_list large) {
  using own_shape = shape<Policies, Batch>;
  constexpr int block_warps = own_shape::threads / lanes;
  __shared__ std::int64_t next_turns[2];
  await_earlier_kernel();
  const auto total = large.counters->total;
  const auto tiles = large_list::tiles_in(total);
  // Blocks take turns as they become free, since some multiprocessors reach memory sooner.
  std::int64_t turn = blockIdx.x;
  for (int slot = 0; turn * block_warps < tiles; slot ^= 1) {
    const auto taken = threadIdx.x == 0 ? atomicAdd(&large.counters->turns, 1) : 0;
    if (const auto tile = turn * block_warps + threadIdx.x / lanes; tile < tiles) {
      const auto found = large.holding(tile, static_cast<int>(large_list::buffers_in(total)));
      batch.template copy_tile<own_shape>(found.buffer,
                                          (tile - found.first_tile) * own_shape::tile_pieces);
    }
    if (threadIdx.x == 0) next_turns[slot] = static_cast<std::int64_t>(gridDim.x + taken);
    __syncthreads();
    turn = next_turns[slot];
  }
}
}  // namespace photofinish::detail::batched
