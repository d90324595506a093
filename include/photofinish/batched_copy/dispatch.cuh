#pragma once
#include <photofinish/batched_copy/bytes.cuh>
#include <photofinish/batched_copy/items.cuh>
#include <photofinish/batched_copy/kernel.cuh>

#include <algorithm>
#include <utility>

namespace photofinish::detail::batched {
/// More buffers are taken in slices, which keeps the scratch to 1 GiB.
inline constexpr std::int64_t most_in_slice = 1 << 26;

template <typename Policies, typename Batch>
cudaError_t copy_slice(const Batch& batch, std::int64_t begin, std::int64_t end,
                       const large_list& large, cudaStream_t stream) {
  thread_local kernel_facts facts;
  if (const auto error = refresh(facts, copy_small<Policies, Batch>)) return error;
  const tuning::batched_copy_policy policy =
      Policies::choose(facts.compiled_sm, Batch::piece_bytes);
  const std::int64_t block_warps = policy.threads / lanes;
  const std::int64_t warps = std::int64_t{facts.multiprocessors} * policy.spread_warps;
  const auto buffers_per_warp = std::min<std::int64_t>(divided_up(end - begin, warps), lanes);

  if (const auto error = launch(clear<large_list>, {1, 1, stream}, large)) return error;
  launch_shape grid{divided_up(end - begin, buffers_per_warp * block_warps), policy.threads, stream,
                    can_overlap(facts)};
  if (const auto error = launch(copy_small<Policies, Batch>, grid, batch, begin, end,
                                static_cast<int>(buffers_per_warp), large)) {
    return error;
  }
  grid.blocks = divided_up(std::int64_t{facts.multiprocessors} * policy.tile_warps, block_warps);
  return launch(copy_large<Policies, Batch>, grid, batch, large);
}

template <typename Policies, typename Batch>
cudaError_t dispatch(void* temp, std::size_t& temp_bytes, const Batch& batch, std::int64_t count,
                     cudaStream_t stream) {
  if (count < 0) return cudaErrorInvalidValue;
  // The list's counters take the place of one more buffer.
  const auto needed = scratch_bytes_for<large_buffer>(std::min(count, most_in_slice) + 1);
  if (temp == nullptr) {
    temp_bytes = needed;
    return cudaSuccess;
  }
  if (count > 0 && temp_bytes < needed) return cudaErrorInvalidValue;
  auto* const scratch = aligned_in<large_buffer>(temp);
  const large_list large{reinterpret_cast<large_list::counts*>(scratch), scratch + 1};
  for (std::int64_t begin = 0; begin < count; begin += most_in_slice) {
    const auto end = std::min(count, begin + most_in_slice);
    if (const auto error = copy_slice<Policies>(batch, begin, end, large, stream)) return error;
  }
  return cudaSuccess;
}

/// Whether the ranges are memory of one plain type.
template <typename Source, typename Destination>
constexpr bool can_copy_bytes() {
  using from = decltype(unwrapped(std::declval<Source>()));
  using to = decltype(unwrapped(std::declval<Destination>()));
  return is_plain_pointer<from> && is_plain_pointer<to> &&
         std::is_same_v<value_of<from>, value_of<to>>;
}
}  // namespace photofinish::detail::batched
