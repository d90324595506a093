#pragma once
#include <photofinish/radix_sort/scratch.hpp>
#include <photofinish/radix_sort/segments.cuh>

#include <algorithm>
#include <climits>

namespace photofinish::detail::sort {
/// Launches the kernels that sort segments, those for the largest first.
template <typename Policies, typename Job, typename List>
struct segmented_sort {
  Job job;
  List list;
  kernel_facts facts;
  cudaStream_t stream;
  tuning::sort_policy policy = Policies::choose(facts.compiled_sm, Job::tuned_bytes);
  bool has_launched = false;

  cudaError_t run() {
    using size = segment_class;
    const int small = shape_for<Job>(size::small, policy).items();
    const int medium = shape_for<Job>(size::medium, policy).items();
    const int large = shape_for<Job>(size::large, policy).items();
    if (const auto error = run_class<size::beyond_a_tile>(large, INT_MAX)) return error;
    if (const auto error = run_class<size::large>(medium, large)) return error;
    if (const auto error = run_class<size::medium>(small, medium)) return error;
    if (const auto error = run_class<size::small>(lanes, small)) return error;
    const auto blocks = divided_up<std::int64_t>(list.count, tiny_threads);
    return launch(sort_tiny_segments<Job, List>, next_grid(blocks, tiny_threads, 0), job, list);
  }

  template <segment_class Size>
  cudaError_t run_class(int above, int most) {
    if (above >= most || above >= job.count) return cudaSuccess;
    const auto kernel = sort_segments<Policies, Size, Job, List>;
    const block_shape shape = shape_for<Job>(Size, policy);
    const int bytes = Size == segment_class::beyond_a_tile
                          ? in_memory_bytes<Job>(shape.threads, shape.rows)
                          : layout_of<Job>(shape.threads, shape.rows).bytes;
    if (const auto error = allow_shared_bytes(kernel, bytes)) return error;
    // One at a time shares neighbouring large segments out best; runs read many offsets faster.
    const int run = list.count > 1 << 22 ? lanes : 1;
    // Blocks that find nothing cost time too, so there are no more than the items could fill.
    const auto blocks =
        std::min(list.count, divided_up<std::int64_t>(2 * job.count, shape.items()));
    return launch(kernel, next_grid(blocks, shape.threads, bytes), job, list,
                  segment_share{above, most, run});
  }

  launch_shape next_grid(std::int64_t blocks, int threads, int shared_bytes) {
    const std::int64_t enough = std::int64_t{facts.multiprocessors} * 16384 / threads;
    const bool overlaps = std::exchange(has_launched, true) && can_overlap(facts);
    return {std::min(blocks, enough), threads, stream, overlaps,
            static_cast<std::size_t>(shared_bytes)};
  }
};

/// The `Parts` of a call that sorts each segment apart.
template <typename Policies, typename Begins, typename Ends>
struct many_segments {
  using list = segment_list<Begins, Ends>;
  list segments;

  template <typename Job>
  cudaError_t sort(void* temp, std::size_t& temp_bytes, Job job, cudaStream_t stream) const {
    if (segments.count < 0) return cudaErrorInvalidValue;
    scratch_cutter scratch(temp);
    scratch.take_spare(job);
    if (temp == nullptr) temp_bytes = scratch.needed_bytes();
    if (temp == nullptr || job.count == 0 || segments.count == 0) return cudaSuccess;
    if (temp_bytes < scratch.needed_bytes()) return cudaErrorInvalidValue;
    thread_local kernel_facts facts;
    if (const auto error = refresh(facts, sort_tiny_segments<Job, list>)) return error;
    return segmented_sort<Policies, Job, list>{job, segments, facts, stream}.run();
  }

  bool is_empty() const { return segments.count == 0; }
};
}  // namespace photofinish::detail::sort
