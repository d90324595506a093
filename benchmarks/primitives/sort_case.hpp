// The inputs of the sorts' benchmarks, and the check of their outputs.
#pragma once
#include "measure.hpp"

#include <string>

namespace photofinish::bench {
struct sort_shape {
  std::int64_t items;
  int key_bytes;
  bool is_float;
  int value_bytes;
  int draws;  // random numbers that are ANDed into a key
  /// At most one of these two is set, and neither if the items are one sequence.
  std::int64_t power_law_segments;
  std::int64_t largest_uniform_segment;

  std::int64_t segments() const;
  bool operator==(const sort_shape& other) const;
};

/// From the axes `items`, `key` and `entropy`, and any of `value_bytes`, `segments` and `largest`.
sort_shape sort_shape_of(const nvbench::state& state);

struct sort_case {
  const void* keys_in;
  void* keys_out;
  const void* values_in;
  void* values_out;
  std::int64_t items;
  std::int64_t segments;
  const std::int32_t* narrow_offsets;  // one more than the segments
  const std::int64_t* wide_offsets;
};

/// Valid until the next call, which makes the input again only if its shape has changed.
sort_case kept_sort(const sort_shape& shape);

/// `call` is to sort the kept input, ascending. `overwriting` is only asked for its scratch.
void measure_sort(nvbench::state& state, const primitive& call, const primitive& overwriting);
}  // namespace photofinish::bench
