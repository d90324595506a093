// Whole sorts by one block.
#pragma once
#include <photofinish/radix_sort/histogram.cuh>

#include <algorithm>

namespace photofinish::detail::sort {
/// For at most a tile of items, which are read and written once.
template <int Threads, int Rows, typename Job>
__device__ __forceinline__ void sort_on_chip(const Job& job, std::int64_t first, int count) {
  using own_tile = tile<Job, Threads, Rows, false>;
  own_tile items(count);
  items.load(job.in + first);
#pragma unroll 1
  for (int pass = 0; pass < job.order.passes(); ++pass) {
    items.find_starts(items.count(job.order.digit_in(pass)));
    items.place();
    __syncthreads();
    items.load(own_tile::placed());
  }
  items.store(job.out + first);
}

template <typename Policies, typename Job>
__global__ void __launch_bounds__((compiled_policy<Policies, Job::tuned_bytes>.threads))
    sort_one_tile(Job job) {
  constexpr auto policy = compiled_policy<Policies, Job::tuned_bytes>;
  sort_on_chip<policy.threads, Job::rows(policy)>(job, 0, static_cast<int>(job.count));
}

/// The histogram of `sort_in_memory` uses the tile's memory first.
template <typename Job>
int in_memory_bytes(int threads, int rows) {
  return std::max(layout_of<Job>(threads, rows).bytes, digit_table<typename Job::key_order>::bytes);
}

/// For any number of items. Each pass goes through them a tile at a time.
template <int Threads, int Rows, typename Job>
__device__ __forceinline__ void sort_in_memory(const Job& job, std::int64_t first, int count) {
  using own_tile = tile<Job, Threads, Rows, false>;
  __shared__ std::uint32_t varying;
  if (own_thread() == 0) varying = 0;
  auto* const keys = job.in.keys + first;
  const digit_table<typename Job::key_order> table(job.order, shared_memory());
  for_each_key(keys, count, own_thread(), Threads, [&](const auto& key) { table.count(key); });
  const auto own_varying = table.sum_up(keys[0]);
  if (own_lane() == 0) atomicOr(&varying, own_varying);
  __syncthreads();
  std::uint32_t starts[Job::key_order::bits / digit_bits];
#pragma unroll 1
  for (int pass = 0; pass < job.order.passes(); ++pass) {
    starts[pass] = table.keys_below(pass, own_thread() % digits);
  }
  const pass_set passes = job.passes_for(varying);
  __syncthreads();

#pragma unroll 1
  for (int pass = 0; pass < job.order.passes(); ++pass) {
    if (!passes.has(pass)) continue;
    const auto digit_of = job.order.digit_in(pass);
    auto from = job.source(passes, pass) + first;
    std::uint32_t start = starts[pass];
#pragma unroll 1
    for (int left = count; left > 0; left -= Threads * Rows) {
      own_tile items(min(left, Threads * Rows));
      items.load(from);
      from = from + Threads * Rows;
      prefetch<Threads>(from, min(left - Threads * Rows, Threads * Rows));
      const auto totals = items.count(digit_of);
      const auto tile_starts = items.find_starts(totals);
      items.place();
      if (own_tile::owns_digits()) {
        own_tile::shifts()[own_thread()] = std::int64_t{start} - tile_starts.of[0];
      }
      start += totals.of[0];
      __syncthreads();
      items.scatter(job.destination(passes, pass) + first, digit_of);
    }
    __syncthreads();
  }
}
}  // namespace photofinish::detail::sort
