#pragma once
#include <photofinish/adjacent_difference/pack.cuh>
#include <photofinish/adjacent_difference/tuning.hpp>
#include <photofinish/primitives/launch.cuh>

#include <new>

namespace photofinish::detail::difference {
enum class neighbour { left, right };

/// The items are a head, whole packs that are aligned in the output, and a tail. A block takes a
/// tile of packs; the first also takes the head, and the last the tail.
template <typename Input, typename Output, typename Op, neighbour Side, bool IsInPlace>
struct job {
  using item = value_of<Input>;
  static constexpr bool is_packed = can_pack_results<item, Output>();
  using result = std::remove_pointer_t<std::conditional_t<is_packed, Output, item*>>;

  static constexpr bool is_left = Side == neighbour::left;
  static constexpr bool is_in_place = IsInPlace;
  static constexpr int widest = sizeof(item) > sizeof(result) ? sizeof(item) : sizeof(result);
  static constexpr int item_bytes = tuning::size_class(widest);
  static constexpr int width = is_packed ? 16 / item_bytes : 1;

  /// Packs that are smaller or larger than 16 bytes are taken in other numbers.
  static constexpr int packs_per_thread(const tuning::difference_policy& policy) {
    const int scaled = policy.packs * 16 / (width * widest);
    return scaled < 1 ? 1 : scaled > 4 * policy.packs ? 4 * policy.packs : scaled;
  }

  Input input;
  Output output;
  Op op;
  std::int64_t count;
  int head;
  std::int64_t packs;
  item* edges;  // in place: for each boundary between tiles, the item that is read across it
};

template <typename Policies, typename Job>
struct shape {
  static constexpr auto policy = compiled_policy<Policies, Job::item_bytes>;
  static constexpr int threads = policy.threads;
  static constexpr int packs = Job::packs_per_thread(policy);
  static_assert(threads % lanes == 0 && threads > 0 && threads <= 1024 && policy.packs > 0,
                "a policy has whole warps, up to 1024 threads, and at least one pack");
};

template <typename Job>
__global__ void save_edges(Job job, std::int64_t tile_items, std::int64_t boundaries) {
  admit_next_kernel();
  const auto boundary = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (boundary >= boundaries) return;
  const auto next_tile = job.head + (boundary + 1) * tile_items;
  ::new (static_cast<void*>(job.edges + boundary))
      typename Job::item(job.input[next_tile - (Job::is_left ? 1 : 0)]);
}

/// One block's items, from `begin` to `end`.
template <typename Job>
struct tile {
  using item = typename Job::item;
  Job& job;
  std::int64_t begin;
  std::int64_t end;

  __device__ bool has_neighbour(std::int64_t index) const {
    return index != (Job::is_left ? 0 : job.count - 1);
  }

  /// The item itself if it has none.
  __device__ item neighbour_of(std::int64_t index) const {
    if (has_neighbour(index)) index += Job::is_left ? -1 : 1;
    if constexpr (Job::is_in_place) {
      if (Job::is_left ? index < begin : index >= end) {
        await_earlier_kernel();
        return job.edges[blockIdx.x - (Job::is_left ? 1 : 0)];
      }
    }
    return job.input[index];
  }

  __device__ void write(std::int64_t index, item (&items)[1], item& beside) const {
    if (has_neighbour(index)) {
      job.output[index] = job.op(items[0], beside);
    } else if constexpr (std::is_assignable_v<decltype(job.output[index]), item&>) {
      job.output[index] = items[0];
    } else {
      job.output[index] = std::decay_t<decltype(job.op(items[0], beside))>(items[0]);
    }
  }

  template <int Width>
  __device__ void write(std::int64_t first, item (&items)[Width], item& beside) const {
    constexpr int outer = Job::is_left ? 0 : Width - 1;
    typename Job::result results[Width];
#pragma unroll
    for (int at = 0; at < Width; ++at) {
      if (at != outer) results[at] = job.op(items[at], items[Job::is_left ? at - 1 : at + 1]);
    }
    if (has_neighbour(first + outer)) {
      results[outer] = job.op(items[outer], beside);
    } else {
      results[outer] = items[outer];
    }
    store_pack(job.output + first, results);
  }
};

template <typename Policies, typename Job, bool InputIsAligned>
__global__ void __launch_bounds__(shape<Policies, Job>::threads) subtract(Job job) {
  using item = typename Job::item;
  constexpr int threads = shape<Policies, Job>::threads;
  constexpr int packs = shape<Policies, Job>::packs;
  constexpr int width = Job::width;
  const int thread = static_cast<int>(threadIdx.x);
  const bool is_first = blockIdx.x == 0;
  const bool is_last = blockIdx.x == gridDim.x - 1;
  const auto packs_before = std::int64_t{blockIdx.x} * threads * packs;
  const int packs_here = is_last ? static_cast<int>(job.packs - packs_before) : threads * packs;
  const auto packs_begin = job.head + packs_before * width;
  const auto packs_end = packs_begin + packs_here * width;
  const tile<Job> own{job, is_first ? 0 : packs_begin, is_last ? job.count : packs_end};

  // A warp's packs are consecutive.
  const auto own_pack = [&](int at) {
    return (thread / lanes * packs + at) * lanes + thread % lanes;
  };

  pack<item, width, InputIsAligned> loaded[packs];
  item beside[packs];
  if (packs_here > 0) {
#pragma unroll
    for (int at = 0; at < packs; ++at) {
      // Reading the last pack again is cheaper than a branch around each load.
      const auto first = packs_begin + min(own_pack(at), packs_here - 1) * width;
      loaded[at].load(job.input, first);
      beside[at] = own.neighbour_of(first + (Job::is_left ? 0 : width - 1));
    }
  }

  // The head and the tail have under 16 items each, so one warp takes both.
  const auto loose_index = thread < job.head ? thread : packs_end + (thread - job.head);
  const bool has_loose = width > 1 && loose_index >= own.begin && loose_index < own.end;
  item loose[1];
  item beside_loose;
  if (has_loose) {
    loose[0] = job.input[loose_index];
    beside_loose = own.neighbour_of(loose_index);
  }

  if constexpr (Job::is_in_place) {
    await_earlier_kernel();
    __syncthreads();
  }

#pragma unroll
  for (int at = 0; at < packs; ++at) {
    if (own_pack(at) >= packs_here) break;
    item items[width];
    loaded[at].unpack(items);
    own.write(packs_begin + own_pack(at) * width, items, beside[at]);
  }
  if (has_loose) own.write(loose_index, loose, beside_loose);
}
}  // namespace photofinish::detail::difference
