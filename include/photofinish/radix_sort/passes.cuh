// The kernels of a sort that is larger than a tile: one histogram, then one scatter for each digit.
#pragma once
#include <photofinish/radix_sort/cluster.cuh>
#include <photofinish/radix_sort/histogram.cuh>
#include <photofinish/radix_sort/look_back.cuh>

namespace photofinish::detail::sort {
inline constexpr int histogram_threads = 1024;

/// What the kernels tell each other, in scratch.
struct ledger {
  item_count* starts;       // by pass and digit
  std::uint32_t* varying;   // a bit for each pass
  int* tickets;             // by pass and portion
  item_count* carried;      // two sets of `starts` for the portions after a pass's first
  std::uint32_t* statuses;  // by tile and digit, for `look_back`
  int status_tiles;
};

template <typename Word>
__global__ void clear(Word* words, int count) {
  admit_next_kernel();
  const auto at = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (at < count) words[at] = {};
}

template <typename Order>
__global__ void __launch_bounds__(histogram_threads)
    count_digits(Order order, typename Order::key* keys, std::int64_t count, ledger books) {
  const int thread = static_cast<int>(blockIdx.x) * histogram_threads + own_thread();
  const int threads = static_cast<int>(gridDim.x) * histogram_threads;
  const auto sample = keys[0];
  const digit_table<Order> table(order, shared_memory());
  for_each_key(keys, count, thread, threads, [&](const auto& key) { table.count(key); });
  await_earlier_kernel();
  admit_next_kernel();
  for (int at = thread; at < books.status_tiles * (digits / 4); at += threads) {
    reinterpret_cast<uint4*>(books.statuses)[at] = {};
  }
  const auto varying = table.sum_up(sample);
  if (own_lane() == 0 && varying != 0) atomicOr(books.varying, varying);
  __syncthreads();
  // The sum of the blocks' running totals is the running total of all the keys.
  for (int at = own_thread(); at < order.passes() * digits; at += histogram_threads) {
    atomicAdd(books.starts + at, table.keys_below(at / digits, at % digits));
  }
}

/// The items that one launch moves.
struct portion {
  int pass;
  int index;
  int in_each_pass;
  std::int64_t first;
  int count;
  int tile_items;
  int tiles_ahead;  // how far to prefetch, or 0
};

template <typename Tile, int Window, typename Job>
__device__ __forceinline__ void move_tile(const Job& job, const ledger& books, const portion& part,
                                          pass_set passes, int number, int count) {
  const auto digit_of = job.order.digit_in(part.pass);
  const auto from = job.source(passes, part.pass) + part.first;
  Tile items(count);
  items.load(from + number * part.tile_items);
  if (part.tiles_ahead > 0) {
    const int ahead = (number + part.tiles_ahead) * part.tile_items;
    prefetch<Tile::warps * lanes>(from + ahead, max(min(part.tile_items, part.count - ahead), 0));
  }

  const int digit = own_thread();
  const int launch = passes.before(part.pass) * part.in_each_pass + part.index + 1;
  const look_back earlier(books.statuses, launch, number, digit);
  const auto totals = items.count(digit_of);
  if (Tile::owns_digits()) earlier.announce(totals.of[0]);
  const auto starts = items.find_starts(totals);
  items.place();
  if (Tile::owns_digits()) {
    const auto* portion_starts = part.index == 0 ? books.starts + by_digit(part.pass)
                                                 : books.carried + by_digit(part.index % 2);
    auto start = portion_starts[digit];
    start += earlier.count_before<Window>(totals.of[0]);
    Tile::shifts()[digit] = static_cast<std::int64_t>(start) - starts.of[0];
    if (number * part.tile_items + count == part.count) {
      books.carried[by_digit((part.index + 1) % 2) + digit] = start + totals.of[0];
    }
  }
  // Neighbouring tiles share a sector at each end of each digit's run. Unless both parts are
  // written at about the same time, L2 fetches the sector from memory to complete it.
  keep_step_with_cluster();
  __syncthreads();
  items.scatter(job.destination(passes, part.pass), digit_of);
}

template <typename Policies, typename Job>
__global__ void __launch_bounds__((compiled_policy<Policies, Job::tuned_bytes>.threads),
                                  (compiled_policy<Policies, Job::tuned_bytes>.blocks))
    move_by_digit(Job job, ledger books, portion part) {
  constexpr auto policy = compiled_policy<Policies, Job::tuned_bytes>;
  constexpr int rows = Job::rows(policy);
  static_assert(policy.threads >= digits);
  static_assert(std::int64_t{policy.threads} * rows * policy.most_tiles <
                1 << look_back::count_bits);
  using full_tile = tile<Job, policy.threads, rows, true>;
  using short_tile = tile<Job, policy.threads, rows, false>;

  const ticket drawn(books.tickets + (part.pass * part.in_each_pass + part.index));
  await_earlier_kernel();
  admit_next_kernel();
  const std::uint32_t varying = *books.varying;
  const int number = drawn.number();
  const pass_set passes = job.passes_for(varying);
  if (!passes.has(part.pass)) return;

  const int count = min(part.tile_items, part.count - number * part.tile_items);
  if (count <= 0) return keep_step_with_cluster();
  if (count == policy.threads * rows) {
    move_tile<full_tile, policy.window>(job, books, part, passes, number, count);
  } else {
    move_tile<short_tile, policy.window>(job, books, part, passes, number, count);
  }
}
}  // namespace photofinish::detail::sort
