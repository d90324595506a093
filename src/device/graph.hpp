#pragma once

#include "device/runtime.hpp"

#include <functional>

namespace photofinish::device {
using executable_graph = owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// What `queue_work` puts on the stream, as a graph. None of it runs.
/// @throws unavailable if that cannot be captured. The stream is then usable again.
executable_graph capture_graph(cudaStream_t stream, const std::function<void()>& queue_work);
}  // namespace photofinish::device
