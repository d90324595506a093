#pragma once

#include "review/benchmark/program.hpp"

/// What is known of the CUDA runtime and of common libraries, without their headers.
namespace photofinish::review {
/// The stream argument of a launch or of an asynchronous runtime call, which is empty if it is left
/// out. Nothing for other calls.
std::optional<stretch> stream_argument_of(const code& source, const call& made);

/// `cub::DeviceScan::ExclusiveSum` and the like, unless it only asks for a size.
bool is_cub_algorithm(const code& source, const call& made);
/// One of Thrust's or libcu++'s that runs on the GPU.
bool is_parallel_algorithm(const program& source, const call& made);
/// One of libcudf's operations, and not a view or an accessor.
bool is_cudf_operation(const program& source, const call& made);

/// A call whose whole purpose is to wait for the GPU.
bool is_explicit_wait(const call& made);
}  // namespace photofinish::review
