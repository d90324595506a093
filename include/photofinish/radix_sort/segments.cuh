// The kernels of a segmented sort. Each goes through all the offsets and takes the segments of its
// own sizes, so that there are no lists to make or to keep in scratch.
#pragma once
#include <photofinish/radix_sort/one_block.cuh>

namespace photofinish::detail::sort {
struct segment {
  std::int64_t first;
  int count;
};

template <typename Begins, typename Ends>
struct segment_list {
  Begins begins;
  Ends ends;
  std::int64_t count;

  /// An empty one unless it has more than `above` items and at most `most`.
  __device__ segment of_size(std::int64_t index, int above, int most) const {
    if (index >= count) return {0, 0};
    const auto first = static_cast<std::int64_t>(begins[index]);
    const auto items = static_cast<std::int64_t>(ends[index]) - first;
    return {first, items > above && items <= most ? static_cast<int>(items) : 0};
  }
};

/// The kernels run side by side. So that the last ends last, each outlives the one before it.
__device__ inline void outlive_earlier_kernel() {
  if (blockIdx.x + 1 == gridDim.x) await_earlier_kernel();
}

inline constexpr int tiny_threads = 128;

/// The first lane whose `rising` number exceeds `number`.
__device__ inline int first_lane_above(int rising, int number) {
  int lane = 0;
#pragma unroll
  for (int step = lanes / 2; step > 0; step /= 2) {
    if (__shfl_sync(all_lanes, rising, lane + step - 1) <= number) lane += step;
  }
  return lane;
}

/// Each lane with an item counts the items of its segment that go before it.
template <typename Job>
__device__ __forceinline__ void sort_across_lanes(const Job& job, segment own, int place) {
  typename Job::key key{};
  typename Job::value value{};
  if (own.count > 0) {
    key = job.in.keys[own.first + place];
    if constexpr (Job::has_values) value = job.in.values[own.first + place];
  }
  const auto number = job.order.significant(key);
  int rank = 0;
#pragma unroll 2
  for (int other = 0; __any_sync(all_lanes, other < own.count); ++other) {
    auto others = number;
#pragma unroll
    for (auto& word : others.words) word = __shfl_sync(all_lanes, word, own_lane() - place + other);
    if (other < own.count && others.is_below(number, other < place)) ++rank;
  }
  __syncwarp();
  if (own.count > 0) {
    job.out.keys[own.first + rank] = key;
    if constexpr (Job::has_values) job.out.values[own.first + rank] = value;
  }
}

/// Segments of up to 32 items. A warp takes as many whole ones at a time as its lanes hold.
template <typename Job, typename List>
__global__ void __launch_bounds__(tiny_threads) sort_tiny_segments(Job job, List list) {
  const auto stride = std::int64_t{gridDim.x} * tiny_threads;
  for (auto first = std::int64_t{blockIdx.x} * tiny_threads + own_thread() - own_lane();
       first < list.count; first += stride) {
    const segment listed = list.of_size(first + own_lane(), 0, lanes);
    const int end = sum_up_to_own_lane(listed.count);
    const int total = __shfl_sync(all_lanes, end, lanes - 1);
    for (int done = 0; done < total;) {
      const int item = done + own_lane();
      const int owner = first_lane_above(end, item);
      const int own_end = __shfl_sync(all_lanes, end, owner);
      segment own{__shfl_sync(all_lanes, listed.first, owner),
                  __shfl_sync(all_lanes, listed.count, owner)};
      const int place = item - (own_end - own.count);
      const bool fits = item < total && own_end <= done + lanes;
      if (!fits) own.count = 0;
      sort_across_lanes(job, own, place);
      done += __popc(__ballot_sync(all_lanes, fits));
    }
  }
  outlive_earlier_kernel();
}

/// Segments that get a block each, by the size of that block.
enum class segment_class : std::uint8_t { small, medium, large, beyond_a_tile };

struct block_shape {
  int threads;
  int rows;
  int blocks;  // that must fit in a multiprocessor

  __host__ __device__ constexpr int items() const { return threads * rows; }
};

template <typename Job>
__host__ __device__ constexpr block_shape shape_for(segment_class size,
                                                    tuning::sort_policy policy) {
  const int rows = Job::rows(policy);
  if (size == segment_class::small) return {lanes, rows < 8 ? rows : 8, 1};
  if (size == segment_class::medium) return {4 * lanes, rows < 16 ? rows : 16, 1};
  return {policy.threads, rows, policy.blocks};
}

template <typename Policies, typename Job, segment_class Size>
inline constexpr block_shape compiled_shape =
    shape_for<Job>(Size, compiled_policy<Policies, Job::tuned_bytes>);

/// Blocks are dealt `run` neighbouring segments at a time.
struct segment_share {
  int above;
  int most;
  int run;
};

template <typename Policies, segment_class Size, typename Job, typename List>
__global__ void __launch_bounds__((compiled_shape<Policies, Job, Size>.threads),
                                  (compiled_shape<Policies, Job, Size>.blocks))
    sort_segments(Job job, List list, segment_share share) {
  constexpr block_shape shape = compiled_shape<Policies, Job, Size>;
  __shared__ unsigned found[shape.threads / lanes];
  admit_next_kernel();
  const auto dealt_to = [&](int thread) {
    return (std::int64_t{thread / share.run} * gridDim.x + blockIdx.x) * share.run +
           thread % share.run;
  };
  for (std::int64_t first = 0; first < list.count;
       first += std::int64_t{gridDim.x} * shape.threads) {
    const bool is_wanted =
        list.of_size(first + dealt_to(own_thread()), share.above, share.most).count > 0;
    if (__syncthreads_or(is_wanted) == 0) continue;
    const unsigned wanted_in_warp = __ballot_sync(all_lanes, is_wanted);
    if (own_lane() == 0) found[own_warp()] = wanted_in_warp;
    __syncthreads();
#pragma unroll 1
    for (int warp = 0; warp < shape.threads / lanes; ++warp) {
#pragma unroll 1
      for (unsigned left = found[warp]; left != 0; left &= left - 1) {
        const int thread = warp * lanes + __ffs(static_cast<int>(left)) - 1;
        const segment own = list.of_size(first + dealt_to(thread), share.above, share.most);
        if constexpr (Size == segment_class::beyond_a_tile) {
          sort_in_memory<shape.threads, shape.rows>(job, own.first, own.count);
        } else {
          sort_on_chip<shape.threads, shape.rows>(job, own.first, own.count);
        }
      }
    }
  }
  outlive_earlier_kernel();
}
}  // namespace photofinish::detail::sort
