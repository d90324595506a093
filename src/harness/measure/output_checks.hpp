#pragma once

#include <nvbench/state.cuh>

#include <functional>
#include <stdexcept>
#include <string_view>

namespace photofinish::harness {
struct wrong_output : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// @throws wrong_output if `check` returns false or throws.
void require_right_output(const std::function<bool()>& check);

/// Releases compare their digests with each other, so what these compute must never change.
void add_to_digest(nvbench::state& state, std::string_view bytes);
/// The memory may be a device's, unless the state is CPU-only.
void add_memory_to_digest(nvbench::state& state, const void* data, std::size_t bytes);
}  // namespace photofinish::harness
