#pragma once
#include <photofinish/adjacent_difference/kernel.cuh>

#include <algorithm>

namespace photofinish::detail::difference {
template <typename T>
int items_past_boundary(const T* pointer, int width) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) / sizeof(T) % width);
}

template <typename Policies, bool InputIsAligned, typename Job>
cudaError_t run(void* temp, std::size_t& temp_bytes, Job job, cudaStream_t stream) {
  const auto kernel = subtract<Policies, Job, InputIsAligned>;
  thread_local kernel_facts facts;
  if (const auto error = refresh(facts, kernel)) return error;
  const tuning::difference_policy policy = Policies::choose(facts.compiled_sm, Job::item_bytes);
  const std::int64_t tile_packs = policy.threads * Job::packs_per_thread(policy);

  // Whatever the alignment, since a caller may ask for the size with other pointers.
  const auto most_edges = Job::is_in_place ? job.count / (tile_packs * Job::width) : 0;
  const auto needed = scratch_bytes_for<typename Job::item>(most_edges);
  if (temp == nullptr) {
    temp_bytes = needed;
    return cudaSuccess;
  }
  if (job.count == 0) return cudaSuccess;
  if (temp_bytes < needed) return cudaErrorInvalidValue;

  const auto tiles = std::max<std::int64_t>(divided_up(job.packs, tile_packs), 1);
  launch_shape grid{tiles, policy.threads, stream};
  if constexpr (Job::is_in_place) {
    if (tiles > 1) {
      job.edges = aligned_in<typename Job::item>(temp);
      const launch_shape savers{divided_up<std::int64_t>(tiles - 1, 128), 128, stream};
      if (const auto error =
              launch(save_edges<Job>, savers, job, tile_packs * Job::width, tiles - 1)) {
        return error;
      }
      grid.overlaps = can_overlap(facts);
    }
  }
  return launch(kernel, grid, job);
}

template <typename Policies, neighbour Side, bool IsInPlace, typename Input, typename Output,
          typename Op>
cudaError_t dispatch(void* temp, std::size_t& temp_bytes, Input input, Output output,
                     std::int64_t count, Op op, cudaStream_t stream) {
  if (count < 0) return cudaErrorInvalidValue;
  using work = job<Input, Output, Op, Side, IsInPlace>;
  constexpr int width = work::width;
  work all{input, output, op, count, 0, count, nullptr};
  if constexpr (width > 1) {
    const int to_boundary = (width - items_past_boundary(output, width)) % width;
    all.head = static_cast<int>(std::min<std::int64_t>(to_boundary, count));
    all.packs = (count - all.head) / width;
  }
  constexpr bool can_align = width > 1 && can_pack<Input>();
  if constexpr (can_align && !IsInPlace) {
    if (items_past_boundary(input, width) != items_past_boundary(output, width)) {
      return run<Policies, false>(temp, temp_bytes, all, stream);
    }
  }
  return run<Policies, can_align>(temp, temp_bytes, all, stream);
}
}  // namespace photofinish::detail::difference
