// The inputs of the primitives' benchmarks, and the checks of their outputs. No policy affects
// them, so that the tuner builds them once.
#pragma once
#include "measure.hpp"

namespace photofinish::bench {
/// Random integers, from the state's axis `items`.
class difference_case {
 public:
  difference_case(const nvbench::state& state, int item_bytes, bool is_in_place);

  template <typename T>
  T* input() const {
    return reinterpret_cast<T*>(m_input.data());
  }
  template <typename T>
  T* output() const {
    return reinterpret_cast<T*>((m_output.data() == nullptr ? m_input : m_output).data());
  }

  /// `call` is to subtract to the left.
  void measure(nvbench::state& state, const primitive& call) const;

  const std::int64_t count;

 private:
  int m_item_bytes;
  device_buffer<char> m_input;
  device_buffer<char> m_output;
};

struct batch_shape {
  std::int64_t item_bytes;
  std::int64_t items;
  std::int64_t smallest;  // buffer, in items
  std::int64_t largest;
  bool is_shuffled;

  bool operator==(const batch_shape& other) const;
};

/// From the axes `item_bytes` and `items`, and `largest`, `smallest` (a percentage of it) and
/// `placement`. A `largest` of 0 gives one buffer nearly all the items.
batch_shape batch_shape_of(const nvbench::state& state);

/// Buffers that fill one array, to be copied so that they fill another. Places count items, and
/// sizes bytes.
template <typename Offset>
struct batch_case {
  char* from;
  char* to;
  const Offset* source_places;
  const Offset* destination_places;
  const Offset* sizes;
  std::int64_t count;
  int item_bytes;
};

/// Valid until the next call, which makes the buffers again only if their shape has changed.
template <typename Offset>
batch_case<Offset> kept_batch(const batch_shape& shape);

/// `call` is to copy the kept batch.
void measure_batch(nvbench::state& state, const primitive& call);
}  // namespace photofinish::bench
