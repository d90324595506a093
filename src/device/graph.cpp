#include "device/graph.hpp"

namespace photofinish::device {
namespace {
void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw unavailable("its work cannot be captured in a graph (" + describe(error) + ")");
}
}  // namespace

executable_graph capture_graph(cudaStream_t stream, const std::function<void()>& queue_work) {
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  std::exception_ptr thrown;
  try {
    queue_work();
  } catch (...) {
    thrown = std::current_exception();
  }
  cudaGraph_t captured = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &captured);
  const owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
  // A call that a capture forbids also makes most launchers throw, so this comes first.
  require(ended);
  if (thrown) std::rethrow_exception(thrown);
  require(cudaGetLastError());

  std::size_t nodes = 0;
  require(cudaGraphGetNodes(captured, nullptr, &nodes));
  if (nodes == 0) throw unavailable("it put no work on the stream that was captured");
  cudaGraphExec_t executable = nullptr;
  require(cudaGraphInstantiate(&executable, captured, 0));
  return executable_graph(executable);
}
}  // namespace photofinish::device
