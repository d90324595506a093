#pragma once
#include <photofinish/batched_copy/warp_copy.cuh>
#include <photofinish/primitives/iterators.cuh>
#include <photofinish/primitives/policy_table.hpp>

/// Copying through iterators, an item at a time.
namespace photofinish::detail::batched {
template <typename Source, typename Destination>
struct item_run {
  Source from;
  Destination to;
  std::int64_t first;

  __device__ value_of<Source> load(int index) { return *(from + (first + index)); }
  __device__ void store(int index, const value_of<Source>& item) { *(to + (first + index)) = item; }
};

template <typename Sources, typename Destinations, typename Sizes>
struct item_batch {
  using source = value_of<Sources>;
  using destination = value_of<Destinations>;
  static constexpr int piece_bytes = tuning::size_class(sizeof(value_of<source>));

  /// Iterators may not be fit for shared memory, so each lane asks for them again.
  struct table_entry {
    std::int64_t buffer;
    int start;
  };

  Sources sources;
  Destinations destinations;
  Sizes sizes;

  /// Each lane gives a buffer, or -1. Returns the items that are left for `copy_tile`.
  template <typename Shape>
  __device__ std::int64_t copy_small(std::int64_t buffer, table_entry* table) {
    const auto items = buffer < 0 ? 0 : size_of(buffer);
    const bool is_large = items > Shape::tile_pieces;
    copy_listed_runs<Shape::pieces>(
        is_large ? 0 : static_cast<int>(items), table,
        [&](int start) { return table_entry{buffer, start}; },
        [&](const table_entry& run) { return run_of(run.buffer, -run.start); });
    return is_large ? items : 0;
  }

  template <typename Shape>
  __device__ void copy_tile(std::int64_t buffer, std::int64_t first) {
    const auto items = static_cast<int>(min(size_of(buffer) - first, Shape::tile_pieces));
    copy_one_run<Shape::pieces>(run_of(buffer, first), items);
  }

  __device__ std::int64_t size_of(std::int64_t buffer) {
    const value_of<Sizes> size = sizes[buffer];
    return static_cast<std::int64_t>(size);
  }

  __device__ item_run<source, destination> run_of(std::int64_t buffer, std::int64_t first) {
    const source from = sources[buffer];
    const destination to = destinations[buffer];
    return {from, to, first};
  }
};
}  // namespace photofinish::detail::batched
