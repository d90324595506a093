#pragma once

#include "results/gpu_work.hpp"
#include "results/sides.hpp"

namespace photofinish::compare {
/// One kernel, or one kind of copy, or the memsets, as each side launches it.
struct paired_work {
  std::string label;  // short, and unlike the others' in its explanation
  results::per_side<results::gpu_operations> sides;
};

/// What differs between the GPU work of a state's two sides.
struct explanation {
  std::string summary;
  /// What differs in more than time comes first, then what moved the time most.
  std::vector<paired_work> work;
};

explanation explain(const results::per_side<results::gpu_operations>& traces);

/// "reduce", for "void lib::reduce<float, 4>(float const*)".
std::string bare_kernel_name(const std::string& demangled);

/// "256", or "16×16".
std::string dimensions_phrase(const std::array<std::uint32_t, 3>& size);
}  // namespace photofinish::compare
