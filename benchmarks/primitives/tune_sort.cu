// %VALUES% TUNE_THREADS threads 256,384,512
// %VALUES% TUNE_WORDS words 32,40,48,64,80
// %VALUES% TUNE_BLOCKS blocks 2,3
// %VALUES% TUNE_WINDOW window 4
// %VALUES% TUNE_CLUSTER cluster 1,2,4
// %VALUES% TUNE_AHEAD ahead 0,1
// Items take about half of the 65536 registers or more, and leave a thread 30 others.
// %REQUIRE% threads * blocks * (words + 30) <= 65536 && threads * blocks * words >= 30000
// %HEADER% include/photofinish/radix_sort/tuning.hpp
// %INPUTS% include/photofinish/*radix_sort* include/photofinish/primitives benchmarks/primitives
// %UNSEEN% -a items=[300007,30000001]
// %BUILD% nvcc -std=c++17 -arch=sm_{sm} -Iinclude {defines} {benchmark} -o {executable}
// %BUILD% build/tuning/libphotofinish_primitive_cases.a -L{prefix}/lib -lnvbench_main -lnvbench
#include "our_sorts.cuh"

#include <nvbench/nvbench.cuh>

#include <map>
#include <vector>

namespace photofinish::bench {
#ifdef TUNE_THREADS
struct policies {
  static constexpr tuning::sort_policy choose(int /*sm*/, int /*item_bytes*/) {
    return {TUNE_THREADS, TUNE_WORDS, TUNE_BLOCKS, TUNE_WINDOW, TUNE_CLUSTER, TUNE_AHEAD};
  }
};
#else
using policies = tuning::sort_policies;
#endif

template <typename Key, typename Value = void>
void sort_of(nvbench::state& state) {
  const auto draws = static_cast<int>(state.get_int64("draws"));
  sort_shape shape{
      state.get_int64("items"), sizeof(Key), std::is_floating_point_v<Key>, 0, draws, 0, 0};
  if constexpr (std::is_void_v<Value>) {
    measure_keys<our_sorts<policies>, Key, std::int64_t>(state, shape);
  } else {
    shape.value_bytes = sizeof(Value);
    measure_pairs<our_sorts<policies>, Key, Value, std::int64_t>(state, shape);
  }
}

/// An entry serves all items that take as many registers, and a few kinds stand for them.
const std::map<std::int64_t, std::vector<void (*)(nvbench::state&)>> kinds = {
    {4, {sort_of<std::int32_t>, sort_of<float>}},
    {8, {sort_of<std::int64_t>, sort_of<std::int32_t, std::int16_t>}},
    {16, {sort_of<std::int32_t, __int128>, sort_of<std::int64_t, std::int64_t>}}};

void sort(nvbench::state& state) {
  kinds.at(state.get_int64("item_bytes")).at(state.get_int64("kind"))(state);
}

NVBENCH_BENCH(sort)
    .add_int64_axis("kind", {0, 1})
    .add_int64_axis("draws", {1, 5})
    .add_int64_axis("item_bytes", {4, 8, 16})
    .add_int64_axis("items", {1 << 20, 1 << 26});
}  // namespace photofinish::bench
