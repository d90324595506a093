// %VALUES% TUNE_THREADS threads 32,128,512
// %VALUES% TUNE_PIECES pieces 1,2,4,8
// %VALUES% TUNE_WORDS words 1,2,4,8
// %VALUES% TUNE_SHORT short 24,64,160
// %VALUES% TUNE_GROUP group 128,1024
// %VALUES% TUNE_TILE tile 256,2048
// %VALUES% TUNE_SPREAD spread 128
// %VALUES% TUNE_TILERS tilers 32
// %REQUIRE% pieces * words >= 2 && pieces * words <= 32
// %HEADER% include/photofinish/batched_copy/tuning.hpp
// %INPUTS% include/photofinish/batched_copy* include/photofinish/primitives benchmarks/primitives
// %UNSEEN% -a items=[3000017,150000001] -a largest=[100,9000,0] -a smallest=99
// %BUILD% nvcc -std=c++17 -arch=sm_{sm} -Iinclude {defines} {benchmark} -o {executable}
// %BUILD% build/tuning/libphotofinish_primitive_cases.a -L{prefix}/lib -lnvbench_main -lnvbench
#include "calls.cuh"

#include <nvbench/nvbench.cuh>
#include <photofinish/batched_copy.cuh>

namespace photofinish::bench {
#ifdef TUNE_THREADS
struct policies {
  static constexpr tuning::batched_copy_policy choose(int /*sm*/, int /*piece_bytes*/) {
    return {TUNE_THREADS, TUNE_PIECES, TUNE_WORDS,  TUNE_SHORT,
            TUNE_GROUP,   TUNE_TILE,   TUNE_SPREAD, TUNE_TILERS};
  }
};
#else
using policies = tuning::batched_copy_policies;
#endif

void batched(nvbench::state& state) {
  measure_memcpy<DeviceMemcpyWith<policies>, std::uint32_t>(state);
}

NVBENCH_BENCH(batched)
    .add_int64_axis("piece_bytes", {16})
    .add_string_axis("placement", {"in_order", "shuffled"})
    .add_int64_axis("smallest", {1})
    .add_int64_axis("largest", {8, 64, 256, 1024, 65536, 0})
    .add_int64_axis("item_bytes", {1, 4})
    .add_int64_axis("items", {1 << 27})
    // Shuffled buffers of a few bytes wait for memory, whatever the policy.
    .add_state_filter([](const nvbench::state& state) {
      return state.get_int64("largest") > 8 || state.get_string("placement") == "in_order";
    });
}  // namespace photofinish::bench
