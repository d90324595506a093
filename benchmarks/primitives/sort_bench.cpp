// The sorts' states in primitives_bench. The first axis varies fastest, so that the states which
// share an input follow one another.
#include "methods.hpp"
#include "sort_case.hpp"

#include <nvbench/nvbench.cuh>

#include <map>

namespace photofinish::bench {
namespace {
template <typename Key>
void sort_of(nvbench::state& state) {
  const auto shape = sort_shape_of(state);
  measure_method(state, our_sort<Key>, cub_sort<Key>,
                 shape.items * (shape.key_bytes + shape.value_bytes));
}

void sort(nvbench::state& state) {
  static const std::map<std::string, method> by_key = {
      {"int8", sort_of<std::int8_t>},   {"int16", sort_of<std::int16_t>},
      {"int32", sort_of<std::int32_t>}, {"int64", sort_of<std::int64_t>},
      {"int128", sort_of<__int128>},    {"float", sort_of<float>},
      {"double", sort_of<double>}};
  by_key.at(state.get_string("key"))(state);
}

bool is_wanted(const nvbench::state& state) {
  const auto shape = sort_shape_of(state);
  const auto& name = state.get_string("method");
  // CUB gives each segment a block in each pass, so that more would take it seconds a sample.
  if (name == "cub") return shape.segments() <= 1'500'000;
  // One plain copy serves all the cells of a size.
  return name == "ours" || (state.get_int64("offset_bits") == 32 && shape.draws == 1 &&
                            shape.power_law_segments <= 4096 && shape.largest_uniform_segment <= 2);
}

const std::vector<std::string> every_key = {"int8",   "int16", "int32", "int64",
                                            "int128", "float", "double"};

NVBENCH_BENCH(sort)
    .set_name("sort_keys")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("entropy", {"1.000", "0.544", "0.201"})
    .add_string_axis("key", every_key)
    .add_int64_power_of_two_axis("items", {16, 20, 24, 28})
    .add_state_filter(is_wanted);

NVBENCH_BENCH(sort)
    .set_name("sort_pairs")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("entropy", {"1.000", "0.201"})
    .add_int64_axis("value_bytes", {1, 2, 4, 8, 16})
    .add_string_axis("key", {"int8", "int16", "int32", "int64"})
    .add_int64_power_of_two_axis("items", {16, 20, 24, 28})
    .add_state_filter(is_wanted);

NVBENCH_BENCH(sort)
    .set_name("segments_power_law")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("entropy", {"1.000", "0.201"})
    .add_int64_power_of_two_axis("segments", {12, 16, 20})
    .add_string_axis("key", every_key)
    .add_int64_power_of_two_axis("items", {22, 26, 30})
    .add_state_filter(is_wanted);

NVBENCH_BENCH(sort)
    .set_name("segments_uniform")
    .add_string_axis("method", {"ours", "cub", "copy"})
    .add_int64_axis("offset_bits", {32, 64})
    .add_string_axis("entropy", {"1.000"})
    .add_int64_power_of_two_axis("largest", {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18})
    .add_string_axis("key", every_key)
    .add_int64_power_of_two_axis("items", {22, 26, 30})
    .add_state_filter(is_wanted);
}  // namespace
}  // namespace photofinish::bench
