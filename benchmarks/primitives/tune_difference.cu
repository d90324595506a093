// %VALUES% TUNE_THREADS threads 64,96,128,192,256,512,1024
// %RANGE% TUNE_PACKS packs 1:4:1
// %HEADER% include/photofinish/adjacent_difference/tuning.hpp
// %INPUTS% include/photofinish/adjacent_difference* include/photofinish/primitives
// %INPUTS% benchmarks/primitives
// %UNSEEN% -a items=[9001,300007,5000011,100000037]
// %BUILD% nvcc -std=c++17 -arch=sm_{sm} -Iinclude {defines} {benchmark} -o {executable}
// %BUILD% build/tuning/libphotofinish_primitive_cases.a -L{prefix}/lib -lnvbench_main -lnvbench
#include "by_axes.cuh"

#include <nvbench/nvbench.cuh>
#include <photofinish/adjacent_difference.cuh>

namespace photofinish::bench {
#ifdef TUNE_THREADS
struct policies {
  static constexpr tuning::difference_policy choose(int /*sm*/, int /*item_bytes*/) {
    return {TUNE_THREADS, TUNE_PACKS};
  }
};
#else
using policies = tuning::difference_policies;
#endif

void difference(nvbench::state& state) {
  difference_by_item_bytes<DeviceAdjacentDifferenceWith<policies>, std::int64_t>(state);
}

NVBENCH_BENCH(difference)
    .add_string_axis("form", {"copying", "in_place"})
    .add_int64_axis("item_bytes", {1, 2, 4, 8})
    .add_int64_axis("items", {1 << 16, 1 << 20, 1 << 24, 1 << 28});
}  // namespace photofinish::bench
