#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What a benchmark has the GPU do, as a trace shows it.
namespace photofinish::results {
enum class operation_kind { kernel, copy, memset };
const char* name(operation_kind kind);

/// All that is known of a launch but its time.
struct launch_shape {
  operation_kind kind = operation_kind::kernel;
  std::string name;         // the kernel's, "copy host to device" and the like, or "memset"
  std::uint64_t bytes = 0;  // copied or set; the rest is for kernels
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t dynamic_shared_bytes = 0;
  std::optional<std::uint32_t> local_bytes;  // a thread's spills and stack

  auto operator<=>(const launch_shape&) const = default;
};

/// The launches of one shape, in one call of a benchmark's launcher.
struct gpu_operation {
  launch_shape shape;
  double launches = 1;
  double seconds = 0;  // of them all
};
using gpu_operations = std::vector<gpu_operation>;

struct traced_work {
  gpu_operations operations;
  std::string obstacle;  // why there is no trace; empty if there is one
};

inline constexpr std::size_t most_launch_shapes = 500;

/// The mean of `calls` calls that made these launches: each shape once, in the order of its first
/// launch, with its name demangled.
traced_work mean_call(const gpu_operations& launches, int calls);
}  // namespace photofinish::results
