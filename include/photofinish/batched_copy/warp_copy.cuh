#pragma once
#include <photofinish/primitives/warp.cuh>

/// A warp copies runs of units, 32 consecutive units at a time, whichever runs they belong to.
/// A run has `load(index)` and `store(index, loaded)`.
namespace photofinish::detail::batched {
/// Up to `Depth` loads are in flight before the first store.
template <int Depth, typename FindRun>
__device__ __forceinline__ void copy_windows(int window, int total, FindRun& find_run) {
  auto run = find_run(window);
  const int index = window + own_lane();
  // Reading the last unit again is cheaper than a branch around the load.
  auto loaded = run.load(min(index, total - 1));
  if constexpr (Depth > 1) {
    if (window + lanes < total) copy_windows<Depth - 1>(window + lanes, total, find_run);
  }
  if (index < total) run.store(index, loaded);
}

template <int Depth, typename FindRun>
__device__ __forceinline__ void copy_units(int total, FindRun find_run) {
#pragma unroll 1
  for (int window = 0; window < total; window += Depth * lanes) {
    copy_windows<Depth>(window, total, find_run);
  }
}

/// Every lane gives the same run.
template <int Depth, typename Run>
__device__ __forceinline__ void copy_one_run(const Run& run, int units) {
  copy_units<Depth>(units, [&](int /*window*/) { return run; });
}

/// Each lane gives a run of its own, and the units of all are numbered in a row. `list(start)` is
/// what the lane puts in `table`, the warp's shared memory, and `open` makes the run from that.
template <int Depth, typename Entry, typename List, typename Open>
__device__ __forceinline__ void copy_listed_runs(int units, Entry* table, List list, Open open) {
  const unsigned lanes_with_units = __ballot_sync(all_lanes, units > 0);
  if (lanes_with_units == 0) return;
  const int end = sum_up_to_own_lane(units);
  const int start = units > 0 ? end - units : -1;
  const unsigned up_to_own = all_lanes >> (lanes - 1 - own_lane());
  if (units > 0) table[__popc(lanes_with_units & up_to_own) - 1] = list(start);
  __syncwarp();

  int runs_before = 0;
  copy_units<Depth>(__shfl_sync(all_lanes, end, lanes - 1), [&](int window) {
    // The shift gives 0 for a run that starts outside the window.
    const unsigned starts = or_of_lanes(__funnelshift_lc(0, 1, start - window));
    const int found = runs_before + __popc(starts & up_to_own) - 1;
    runs_before += __popc(starts);
    return open(table[found]);
  });
  __syncwarp();
}
}  // namespace photofinish::detail::batched
