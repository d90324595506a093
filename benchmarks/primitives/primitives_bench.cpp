// The states of primitives_bench, which benchmarks/versus_cub.py runs. The first axis varies
// fastest, so that the states which share an input follow one another.
#include "cases.hpp"
#include "methods.hpp"

#include <nvbench/nvbench.cuh>

namespace photofinish::bench {
void measure_method(nvbench::state& state, method ours, method cub, std::int64_t bytes) {
  const auto& name = state.get_string("method");
  if (name == "ours") return ours(state);
  if (name == "copy") return measure_plain_copy(state, bytes);
  auto& version = state.add_summary("peer/version");
  version.set_string("value", cub_version());
  version.set_string("hide", "the report names it once");
  cub(state);
}

namespace {
std::int64_t bytes_of(const nvbench::state& state) {
  return state.get_int64("items") * state.get_int64("item_bytes");
}

void difference(nvbench::state& state) {
  measure_method(state, our_difference, cub_difference, bytes_of(state));
}

void batched(nvbench::state& state) {
  measure_method(state, our_memcpy, cub_memcpy, bytes_of(state));
}

/// One plain copy serves all the cells of a size.
bool is_wanted_batch(const nvbench::state& state) {
  const auto largest = state.get_int64("largest");
  if (state.get_string("method") == "copy") {
    return (largest == 0 || largest == 8) && state.get_int64("offset_bits") == 32 &&
           state.get_int64("smallest") == 99 && state.get_string("placement") == "in_order";
  }
  // Below 100 items, either percentage gives a smallest buffer of none.
  return largest >= 100 || state.get_int64("smallest") == 99;
}

NVBENCH_BENCH(difference)
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("form", {"copying", "in_place"})
    .add_int64_axis("item_bytes", {1, 2, 4, 8})
    .add_int64_power_of_two_axis("items", {16, 20, 24, 28});

NVBENCH_BENCH(batched)
    .set_name("memcpy_uniform")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("placement", {"in_order", "shuffled"})
    .add_int64_axis("smallest", {1, 99})
    .add_int64_axis("largest", {8, 64, 256, 1024, 65536})
    .add_int64_axis("item_bytes", {1, 2, 4, 8})
    .add_int64_power_of_two_axis("items", {25, 27, 29})
    .add_state_filter(is_wanted_batch);

NVBENCH_BENCH(batched)
    .set_name("memcpy_large")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("placement", {"in_order"})
    .add_int64_axis("smallest", {99})
    .add_int64_axis("largest", {0})
    .add_int64_axis("item_bytes", {1, 2, 4, 8})
    .add_int64_power_of_two_axis("items", {28, 29})
    .add_state_filter(is_wanted_batch);
}  // namespace
}  // namespace photofinish::bench
