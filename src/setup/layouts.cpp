#include "setup/layouts.hpp"

#include <algorithm>

namespace photofinish::setup {
bool layout::fits(const fs::path& repository_root) const {
  return std::ranges::all_of(landmarks,
                             [&](const auto& file) { return fs::exists(repository_root / file); });
}

const std::vector<layout>& known_layouts() {
  static const std::vector<layout> layouts{
      {.name = "cudf",
       .landmarks = {"cpp/CMakeLists.txt", "cpp/include/cudf", "cpp/benchmarks/CMakeLists.txt"},
       .settings = {.project = "cpp",
                    .options = {{"BUILD_TESTS", "OFF"}, {"CMAKE_CUDA_ARCHITECTURES", "NATIVE"}},
                    .suites = {{.name = "libcudf", .executable = "{build}/benchmarks/*_NVBENCH"}}},
       .benchmark_switch = "BUILD_BENCHMARKS",
       .builds_a_library = true},
      // These are the options of its `benchmark` preset, which an older base may lack.
      {.name = "cccl",
       .landmarks = {"CMakeLists.txt", "cub/benchmarks/CMakeLists.txt",
                     "thrust/benchmarks/CMakeLists.txt"},
       .settings = {.options = {{"CCCL_ENABLE_CUB", "ON"},
                                {"CCCL_ENABLE_LIBCUDACXX", "ON"},
                                {"CCCL_ENABLE_THRUST", "ON"},
                                {"CMAKE_CUDA_ARCHITECTURES", "native"},
                                {"CUB_ENABLE_EXAMPLES", "OFF"},
                                {"CUB_ENABLE_HEADER_TESTING", "OFF"},
                                {"CUB_ENABLE_TESTING", "OFF"},
                                {"LIBCUDACXX_ENABLE_LIBCUDACXX_TESTS", "OFF"},
                                {"THRUST_ENABLE_EXAMPLES", "OFF"},
                                {"THRUST_ENABLE_HEADER_TESTING", "OFF"},
                                {"THRUST_ENABLE_TESTING", "OFF"}},
                    .suites = {{.name = "cccl", .executable = "{build}/bin/*.bench.*.base"}}},
       .benchmark_switch = "CCCL_ENABLE_BENCHMARKS"},
  };
  return layouts;
}
}  // namespace photofinish::setup
