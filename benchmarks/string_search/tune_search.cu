// Takes the place of the library's search.cu, under the states of string_search_bench.
//
// %VALUES% TUNE_THREADS threads 512,768,1024
// %VALUES% TUNE_BLOCKS blocks 1,2
// %VALUES% TUNE_ROWS rows 4,8
// %VALUES% TUNE_PREFETCH prefetch 0,1,2
// %VALUES% TUNE_SHARE share 512,1024,4096
// %VALUES% TUNE_COST cost 1,2,4
// %REQUIRE% threads * blocks >= 768 && threads * blocks <= 1024
// %REQUIRE% rows == 4 || threads == 768
// %HEADER% kernels/string_search/tuning.hpp
// %INPUTS% include/photofinish/primitives kernels/string_search benchmarks/string_search
// %SEARCH% -b tuning
// %UNSEEN% -a MiB=[3,101] -a targets=[7,33]
// %BUILD% nvcc -O3 -std=c++17 -arch=sm_{sm} --expt-relaxed-constexpr -Iinclude -Ikernels {defines}
// %BUILD% {benchmark} -o {executable} -Xlinker --whole-archive,build/tuning/libsearch_states.a
// %BUILD% -Xlinker --no-whole-archive -Lbuild/tuning -lphotofinish_search_inputs
// %BUILD% -L{prefix}/lib -lphotofinish_string_search -lnvbench_main -lnvbench
#include "string_search/dispatch.cuh"

namespace photofinish::search {
#ifdef TUNE_THREADS
struct policies {
  static constexpr tuning::string_search_policy for_sm(int /*sm*/) {
    return {TUNE_THREADS, TUNE_BLOCKS, TUNE_ROWS, TUNE_PREFETCH, TUNE_SHARE, TUNE_COST};
  }
};
#else
using policies = tuning::string_search_policies;
#endif

void find_matches(const strings_view& strings, const pending_targets& targets,
                  const raw_columns& out, cudaStream_t stream) {
  find_matches_with<policies>(strings, targets, out, stream);
}
}  // namespace photofinish::search
