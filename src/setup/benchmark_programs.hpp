#pragma once

#include "setup/draft.hpp"
#include "workspace/cmake_model.hpp"

namespace photofinish::setup {
using program_list = std::vector<const workspace::cmake_target*>;

/// The project's own executables that link NVBench, our harness or Google Benchmark; failing any,
/// those whose names say that they are benchmarks.
program_list benchmark_programs(const workspace::cmake_model& model,
                                const fs::path& repository_root);

/// A glob where one names just the benchmarks of a folder, so that later ones are found too.
std::vector<draft_suite> suites_for(const program_list& programs,
                                    const workspace::cmake_model& model,
                                    const fs::path& repository_root);

bool uses_cuda(const workspace::cmake_model& model);
}  // namespace photofinish::setup
