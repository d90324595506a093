#include "cases.hpp"
#include "pattern.cuh"

namespace photofinish::bench {
namespace {
struct is_left_difference {
  const char* output;
  int item_bytes;

  __device__ std::uint64_t input_at(std::int64_t index) const {
    return scrambled(index * item_bytes / 8) >> (index * item_bytes % 8 * 8);
  }

  __device__ bool operator()(std::int64_t index) const {
    const auto expected = input_at(index) - (index > 0 ? input_at(index - 1) : 0);
    for (int byte = 0; byte < item_bytes; ++byte) {
      if (output[index * item_bytes + byte] != static_cast<char>(expected >> (8 * byte))) {
        return false;
      }
    }
    return true;
  }
};
}  // namespace

difference_case::difference_case(const nvbench::state& state, int item_bytes, bool is_in_place)
    : count(state.get_int64("items")),
      m_item_bytes(item_bytes),
      m_input(patterned_bytes(count * item_bytes)),
      m_output(spoiled_bytes(is_in_place ? 0 : count * item_bytes)) {}

void difference_case::measure(nvbench::state& state, const primitive& call) const {
  state.add_global_memory_reads(count * m_item_bytes);
  state.add_global_memory_writes(count * m_item_bytes);
  bench::measure(state, call, [this] {
    return holds_for_each_index(count, is_left_difference{output<char>(), m_item_bytes});
  });
}
}  // namespace photofinish::bench
